"""A SQLite file in a folder that another program copies between machines."""

import pytest

from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import CannotOpen


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OneDriveCommercial", str(tmp_path / "School"))


@pytest.mark.parametrize(
    ("folder", "sign", "service"),
    [
        ("Stuff", "Stuff/.dropbox.cache", "Dropbox"),
        ("Stuff", "Stuff/.stfolder", "Syncthing"),
        ("Stuff", "Stuff/.sync_0a1b2c.db", "Nextcloud"),
        ("My Drive", "", "Google Drive"),
        ("School/Documents", "", "OneDrive"),
        ("Library/CloudStorage/Box-Box", "", "Box-Box"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "", "iCloud"),
        ("Documents", "Library/Mobile Documents/com~apple~CloudDocs/Documents", "iCloud"),
    ],
)
async def test_no_server_starts_there_but_a_store_can_be_rescued(tmp_path, folder, sign, service):
    (tmp_path / sign).mkdir(parents=True, exist_ok=True)
    (tmp_path / folder / "games").mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to(tmp_path / folder / "games")
    place = str(tmp_path / "shortcut" / "rooms.sqlite")
    with pytest.raises(CannotOpen, match=f"which {service}.* syncs.*--backups"):
        await open_store(place)
    assert not list((tmp_path / "shortcut").iterdir())
    await (await open_store(place, unsafe=True)).close()
    await (await open_store(place, serving=False)).close()


async def test_a_folder_beside_a_synced_one_is_fine(tmp_path):
    for folder in ".dropbox", "Dropbox/.dropbox.cache", "School", "Library/CloudStorage":
        (tmp_path / folder).mkdir(parents=True)
    for folder in "Documents", "School games":
        await (await open_store(str(tmp_path / folder / "rooms.sqlite"))).close()
        assert (tmp_path / folder / "rooms.sqlite").exists()
