"""The opening books. `make book` builds their data files."""
