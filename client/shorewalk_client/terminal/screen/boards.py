"""Each game's board."""

from collections.abc import Callable
from typing import Any

from .beach import Beach
from .board import Board
from .overview import OverviewBoard
from .park import ParkBoard

BOARDS: dict[str, Callable[[Any], Board]] = {"four-shore": Beach, "walk-the-dog": ParkBoard, "club": OverviewBoard}
BOARD_KEYS = [*Beach.LABELS.items(), *ParkBoard.LABELS.items()]
