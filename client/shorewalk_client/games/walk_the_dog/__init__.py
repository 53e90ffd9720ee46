"""Walk the Dog in the terminal and for bots."""
