"""What a server keeps about itself, as one document that all its nodes share."""
