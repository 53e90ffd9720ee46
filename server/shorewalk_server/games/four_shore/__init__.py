"""4 Shore in a room."""
