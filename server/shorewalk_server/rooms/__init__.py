"""Rooms: their members, codes and audience. What is played in them is in games/ and clubs/."""
