"""Who may make rooms on a private server, and who its owner is. Nothing here does I/O, or reads a clock."""
