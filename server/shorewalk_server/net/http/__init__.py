"""HTTP: reading a request, deciding who may make it, and every response but a websocket's."""
