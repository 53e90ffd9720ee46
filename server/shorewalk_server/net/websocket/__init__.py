"""Websockets: from frames to requests, what each request means, and from replies and pushes to frames."""
