"""Backups that a running server makes by itself."""
