"""Walk the Dog in a room."""
