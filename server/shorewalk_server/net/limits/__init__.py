"""How many connections each address may have, how fast it may send, and how fast the server sends to it."""
