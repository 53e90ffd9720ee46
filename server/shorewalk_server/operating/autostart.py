"""The file that each system reads at log-in, and how its text is quoted."""

import os
import plistlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

# A file of that name without these words is someone else's.
MARK = "Written by shorewalk-server autostart"
_LABEL = "local.shorewalk.server"


@dataclass(frozen=True, slots=True)
class Launch:
    """What to start at log-in. No text in it may have a control character."""

    command: list[str]
    folder: str
    environment: dict[str, str]


@dataclass(frozen=True, slots=True)
class System:
    """One system's start-up file. A symbolic `link` to it switches it on. `start` and `stop` are advice to print."""

    file: Path
    text: Callable[[Launch], str]
    start: str
    stop: str
    link: Path | None = None


def systemd() -> System:
    file = platformdirs.user_config_path() / "systemd" / "user" / "shorewalk.service"
    start = "run: systemctl --user daemon-reload && systemctl --user restart shorewalk\n"
    start += "To read its log, run: journalctl --user-unit shorewalk\n"
    start += "To have it run from power-on, also while you are logged out, run: sudo loginctl enable-linger $USER"
    link = file.parent / "default.target.wants" / file.name
    return System(file, _unit, start, "run: systemctl --user stop shorewalk", link)


def launchd() -> System:
    file = Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist"
    start = f"run: launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/{file.name}\nIts log is {_launchd_log()}"
    return System(file, _property_list, start, f"run: launchctl bootout gui/$(id -u)/{_LABEL}")


def folder_for_launchd(paths: list[Path]) -> Path:
    """The folder to start in. macOS keeps an agent out of some that a terminal may use, and tells nobody why.

    Raises ValueError if Shorewalk itself or one of `paths` is in such a folder.
    """
    home = Path.home().resolve()
    names = "Desktop", "Documents", "Downloads", "Library/CloudStorage", "Library/Mobile Documents"
    guarded = [*(home / name for name in names), Path("/Volumes")]

    def guard_of(path: Path) -> Path | None:
        return next(filter(path.resolve().is_relative_to, guarded), None)

    why = "macOS lets no program that starts at log-in into"
    if guard := guard_of(Path(sys.prefix)) or guard_of(Path(__file__)):
        raise ValueError(f"{why} {guard}, where this Shorewalk is. Run one that `uv tool install` has installed.")
    for path in paths:
        if guard := guard_of(path) or (None if path.is_absolute() else guard_of(Path.cwd())):
            raise ValueError(
                f"{why} {guard}. In place of {path}, give a whole path elsewhere, such as ~/Shorewalk/{path.name}"
            )
    return home if guard_of(Path.cwd()) else Path.cwd()


def windows() -> System:
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    file = roaming / "Microsoft" / "Windows" / "Start Menu" / "Programs" / "Startup" / "Shorewalk.cmd"
    return System(file, _batch_file, "open that file. It runs in a window of its own.", "close its window.")


SYSTEMS = {"systemd": systemd, "launchd": launchd, "windows": windows}


def _unit(launch: Launch) -> str:
    def quoted(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'

    program, *arguments = map(quoted, launch.command)
    lines = [
        f"# {MARK}",
        "[Unit]",
        "Description=Shorewalk game server",
        "StartLimitIntervalSec=0",
        "",
        "[Service]",
        f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}",
        f"WorkingDirectory={launch.folder.replace('%', '%%')}",
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in launch.environment.items()),
        "Restart=on-failure",
        "RestartSec=10",
        "KillMode=mixed",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def _launchd_log() -> Path:
    return Path.home() / "Library" / "Logs" / "shorewalk.log"


def _property_list(launch: Launch) -> str:
    job = {
        "Label": _LABEL,
        "ProgramArguments": launch.command,
        "WorkingDirectory": launch.folder,
        "EnvironmentVariables": launch.environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        # Otherwise macOS throttles its CPU and its disk.
        "ProcessType": "Interactive",
        # A stop waits up to 10 seconds for its backup, and launchd's own patience can be shorter.
        "ExitTimeOut": 30,
        "StandardOutPath": str(_launchd_log()),
        "StandardErrorPath": str(_launchd_log()),
    }
    return f"{plistlib.dumps(job).decode()}<!-- {MARK} -->\n"


def _batch_file(launch: Launch) -> str:
    """The batch file for Windows. Raises ValueError for a text that cmd.exe cannot be given."""

    def quoted(text: str) -> str:
        if '"' in text:
            raise ValueError("Windows cannot start a command that holds a double quote.")
        return '"' + text.replace("%", "%%") + '"'

    # A backslash before the closing quote would escape it.
    arguments = (word + "\\" * (len(word) - len(word.rstrip("\\"))) for word in launch.command)
    lines = [
        "@echo off",
        f"rem {MARK}",
        # The rest of this file is UTF-8.
        "chcp 65001 >nul",
        "title Shorewalk",
        f"cd /d {quoted(launch.folder)}",
        *(f"set {quoted(f'{name}={value}')}" for name, value in launch.environment.items()),
        " ".join(map(quoted, arguments)),
        "if errorlevel 1 pause",
    ]
    return "\r\n".join(lines) + "\r\n"
