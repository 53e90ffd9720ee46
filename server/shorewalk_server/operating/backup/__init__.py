"""Backups: one file format for every store."""

from .file import BadBackup
from .restoring import Restorer
from .saving import save

__all__ = ["BadBackup", "Restorer", "save"]
