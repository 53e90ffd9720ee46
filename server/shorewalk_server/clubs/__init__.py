"""Clubs: a kind of room that opens tables for its members, and runs tournaments on them."""
