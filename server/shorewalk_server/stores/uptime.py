"""How often the uptime goes to the disk.

After a crash it resumes from where it was last saved, which gives each running clock the time since then back. Saving
it at every tick would wear out an SD card for a game that takes days. So the more time is left, the less often.
"""

# While anything is due, the uptime is saved at least this often, in seconds.
LONGEST_UNSAVED = 300


def worth_saving(saved: int, uptime: float, due_at: int | None) -> bool:
    """Whether to save the uptime now. `due_at` is the first due time after `saved`, if any. All are milliseconds."""
    if due_at is None:
        return False
    left = (due_at - uptime) / 1000
    # Save after at most a 60th of the time left: every second with 1 to 10 minutes left, and every 36 with an hour.
    return (uptime - saved) / 1000 >= min(left / 60, max(1, (left / 600) ** 2), LONGEST_UNSAVED)
