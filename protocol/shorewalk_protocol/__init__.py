"""What Shorewalk's server and clients agree on.

The public surface is the names in `__all__`, here and in `four_shore` and `walk_the_dog`.
"""

from .errors import ErrorCode, Illegal, Malformed, Refused, ShorewalkError
from .games import Record, View
from .links import Link
from .records import read_records, write_records
from .wire import Claim, Declination, Member, Score, Tally, Unfinished

__all__ = [
    "Claim",
    "Declination",
    "ErrorCode",
    "Illegal",
    "Link",
    "Malformed",
    "Member",
    "Record",
    "Refused",
    "Score",
    "ShorewalkError",
    "Tally",
    "Unfinished",
    "View",
    "read_records",
    "write_records",
]
