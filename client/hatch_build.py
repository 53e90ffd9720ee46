"""Adds to the thin install what lies outside this folder."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_OUTSIDE = {"../protocol/shorewalk_protocol": "shorewalk_protocol", "../LICENSE": "shorewalk_client/LICENSE"}


class AddTheRules(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A source archive has them inside already.
        if not Path(self.root, "PKG-INFO").exists():
            build_data["force_include"] |= _OUTSIDE
