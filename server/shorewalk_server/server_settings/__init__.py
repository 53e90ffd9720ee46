"""What a server keeps about itself, in documents that all its nodes share."""
