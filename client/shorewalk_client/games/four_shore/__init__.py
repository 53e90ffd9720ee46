"""4 Shore in the terminal and for bots."""
