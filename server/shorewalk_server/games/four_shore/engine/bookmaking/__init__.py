"""The tools behind `make book`. The server never imports them."""
