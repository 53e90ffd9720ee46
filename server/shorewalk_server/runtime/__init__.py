"""Runs commands on documents: it loads, steps, stores and tells observers. It imports no kind and no networking."""
