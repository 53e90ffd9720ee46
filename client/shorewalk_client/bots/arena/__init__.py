"""The arena: every entrant plays every other, through a real server."""
