"""A club in a terminal. It is no game, but is shown through the same interface."""
