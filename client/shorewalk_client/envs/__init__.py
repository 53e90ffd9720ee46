"""Environments for reinforcement learning. They need the extra `learn`. See docs/library.md."""
