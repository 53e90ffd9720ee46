"""A player as one person: their devices, name and subscriptions, and their standing bot."""
