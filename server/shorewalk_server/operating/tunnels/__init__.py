"""Tunnel programs that the owner has installed, which give the server a public https:// address."""
