"""Who owns the server and who may make rooms on it, and what the server keeps about itself."""
