"""Child processes that end when the server does, also when it is killed."""
