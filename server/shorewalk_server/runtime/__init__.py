"""Runs commands on documents of any kind: load, step, store, tell. It knows no kind and no transport."""
