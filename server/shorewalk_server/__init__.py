"""Shorewalk's server. Its public surface is the `shorewalk-server` command, the protocol and `engine`."""
