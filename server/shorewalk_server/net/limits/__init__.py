"""How many connections each address may have, and how fast it may send and be sent to."""
