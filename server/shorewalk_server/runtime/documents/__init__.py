"""What every kind of stored document has in common. Nothing here does I/O, or reads a clock."""
