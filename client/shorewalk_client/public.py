"""The names that `shorewalk_client` offers."""

from shorewalk_protocol import Link, Member, Refused, ShorewalkError
from shorewalk_protocol.bots import Accepted, StandingBot
from shorewalk_protocol.club import (
    ClubView,
    ListedGame,
    ListedPuzzle,
    PuzzleForAll,
    StandingsRow,
    Tournament,
    TournamentGame,
)
from shorewalk_protocol.people import Card, Device, Drawing
from shorewalk_protocol.pushes import Left, News, Presence, Signalled, Update
from shorewalk_protocol.replies import (
    Checked,
    Knocked,
    NumberedRecord,
    Opened,
    Progress,
    Records,
    Redeemed,
    Replayed,
    Results,
    Reviewed,
    RoomSummary,
    Tried,
)
from shorewalk_protocol.signals import Point, React
from shorewalk_protocol.wire import AtClub

from .client import Client, Connecting, connect
from .errors import Closed, Unreachable
from .room import Connection, Links, Room

__all__ = [
    "Accepted",
    "AtClub",
    "Card",
    "Checked",
    "Client",
    "Closed",
    "ClubView",
    "Connecting",
    "Connection",
    "Device",
    "Drawing",
    "Knocked",
    "Left",
    "Link",
    "Links",
    "ListedGame",
    "ListedPuzzle",
    "Member",
    "News",
    "NumberedRecord",
    "Opened",
    "Point",
    "Presence",
    "Progress",
    "PuzzleForAll",
    "React",
    "Records",
    "Redeemed",
    "Refused",
    "Replayed",
    "Results",
    "Reviewed",
    "Room",
    "RoomSummary",
    "ShorewalkError",
    "Signalled",
    "StandingBot",
    "StandingsRow",
    "Tournament",
    "TournamentGame",
    "Tried",
    "Unreachable",
    "Update",
    "connect",
]
