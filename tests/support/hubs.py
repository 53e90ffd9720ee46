"""Looking into a hub."""

from shorewalk_server.server_settings.kind import ID


def in_memory(hub):
    """The ids of its loaded documents, but for the server's settings, which never leave."""
    return hub.runner.loaded.keys() - {ID}
