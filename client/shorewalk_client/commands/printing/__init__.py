"""The Walk the Dog booklet, as one page to print."""
