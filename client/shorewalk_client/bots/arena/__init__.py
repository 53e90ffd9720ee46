"""The arena: bots play one another and the house, and are rated."""
