"""`shorewalk-server autostart`. tests/windows runs the file for Windows."""

import plistlib
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from shorewalk_server.operating.commands import main

STORE = '/rooms/100% $HOME "a" \\ ë'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("SHOREWALK_LOG_LEVEL", "warning")


def autostart(*words, status=0):
    result = CliRunner().invoke(main, ["autostart", *words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
def test_a_unit_is_written_switched_on_and_removed_and_nobody_else_s_is_touched(tmp_path):
    folder = tmp_path / "config" / "systemd" / "user"
    unit, link = folder / "shorewalk.service", folder / "default.target.wants" / "shorewalk.service"
    autostart("--port", "1")
    assert str(unit) in autostart("--lan", "--store", STORE)
    assert link.resolve() == unit and unit.stat().st_mode & 0o777 == 0o600
    assert '"shorewalk_server" "--lan" "--store" "/rooms/100%% $$HOME \\"a\\" \\\\ ë"\n' in unit.read_text()
    assert 'Environment="SHOREWALK_LOG_LEVEL=warning"' in unit.read_text()
    if analyze := shutil.which("systemd-analyze"):
        verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True)
        assert verified.returncode == 0 and unit.name not in verified.stderr, verified.stderr
    assert "Removed" in autostart("--remove") and not unit.exists() and not link.is_symlink()

    unit.write_text("[Service]")
    assert "left as it is" in autostart(status=1) and "left as it is" in autostart("--remove", status=1)
    assert unit.read_text() == "[Service]"


def test_launchd_gets_the_same_words():
    job = plistlib.loads(autostart("--print", "launchd", "--store", STORE).encode())
    assert job["ProgramArguments"] == [sys.executable, "-P", "-m", "shorewalk_server", "--store", STORE]
    assert job["RunAtLoad"] and "PATH" in job["EnvironmentVariables"] and job["ExitTimeOut"] > 10


def test_launchd_is_given_no_folder_that_macos_keeps_it_out_of(tmp_path, monkeypatch):
    (documents := tmp_path / "Documents" / "games").mkdir(parents=True)
    monkeypatch.chdir(documents)
    assert plistlib.loads(autostart("--print", "launchd").encode())["WorkingDirectory"] == str(tmp_path)
    for words in ["--store", "rooms.sqlite"], ["--backups", "~/Desktop/backups"], ["--store", "/Volumes/Stick/rooms"]:
        assert "macOS" in autostart("--print", "launchd", *words, status=1)
        autostart("--print", "systemd", *words)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "Downloads" / "shorewalk" / ".venv"))
    assert "uv tool install" in autostart("--print", "launchd", status=1)


@pytest.mark.parametrize("words", [["--store", "redis://:secret@host"], ["--store=redis://:secret@host"]])
def test_a_redis_password_is_kept_off_the_command_line(words):
    job = plistlib.loads(autostart("--print", "launchd", "--lan", *words, "--private").encode())
    assert job["ProgramArguments"][4:] == ["--lan", "--private"]
    assert job["EnvironmentVariables"]["SHOREWALK_STORE"] == "redis://:secret@host"


def test_what_would_fail_at_log_in_is_refused_now(tmp_path, monkeypatch):
    assert "--port" in autostart("--port", "high", status=2)
    assert "No such option" in autostart("--onlin", status=2)
    assert "line break" in autostart("--store", "a\nExecStartPre=b", status=1)
    assert "Dropbox" in autostart("--store", "~/Library/CloudStorage/Dropbox/rooms.sqlite", status=1)
    assert "after the word" in CliRunner().invoke(main, ["--lan", "autostart"]).output
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0" / "environment"))
    assert "uv tool install" in autostart(status=1)
    assert not (tmp_path / "config").exists()
