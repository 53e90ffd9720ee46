"""Starting the server when its owner logs in."""
