"""The engine on the command line, with no server: `shorewalk analyse` and `shorewalk grade`."""
