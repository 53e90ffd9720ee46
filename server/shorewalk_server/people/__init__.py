"""A player as one person: their devices, name and subscriptions. Nothing here does I/O, or reads a clock."""
