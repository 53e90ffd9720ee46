"""Each game's table and engine, and the worker processes that run the engines."""
