"""The games' engines, and the pool that runs them in worker processes, never on the event loop."""
