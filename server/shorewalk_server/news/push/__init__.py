"""Sending Web Push messages (RFC 8030): the only requests that a server makes to a third party."""
