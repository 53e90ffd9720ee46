"""How often the uptime goes to the disk.

After a crash it resumes from where it was last saved, which gives each running clock the time since then back. Saving
it at every tick would wear out an SD card for a game that takes days. So the more time is left, the less often.
"""

# In seconds.
LONGEST_UNSAVED = 300


def worth_saving(saved: int, uptime: float, due_at: int | None) -> bool:
    """`due_at` is the earliest one after `saved`. With none, nothing runs on the uptime. All are in milliseconds."""
    if due_at is None:
        return False
    left = (due_at - uptime) / 1000
    # Never over a 60th of what is left. A second with 1 to 10 minutes left, 9 with half an hour, and 36 with an hour.
    return (uptime - saved) / 1000 >= min(left / 60, max(1, (left / 600) ** 2), LONGEST_UNSAVED)
