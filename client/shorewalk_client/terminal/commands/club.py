"""The groups of a club's commands, which `games/club` fills."""

from .command import Group

CLUB = Group("club", "The club")
RUNNING = Group("run", "Tournaments and puzzles")
