"""Each game's booklet, as one page to print."""
