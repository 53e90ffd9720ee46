"""Environments for reinforcement learning. They need the extra `learn`. See docs/learning.md."""
