"""Clubs. A club has a room's members, codes and audience. It opens tables for them, and runs tournaments on those.

Rooms meet it through two classes: `ClubRules` in club.py, and `TableRules` in tables.py.
"""
