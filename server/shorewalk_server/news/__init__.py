"""What concerns a player in any of their rooms, and how they hear of it: on a connection, or by Web Push."""
