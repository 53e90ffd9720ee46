"""Looking into a hub."""

from shorewalk_server.owner.settings import ID
from shorewalk_server.people.document import person_id


def in_memory(hub):
    """The ids of its loaded documents, but for the server's settings and the people who are connected."""
    return hub.runner.loaded.keys() - {ID, *map(person_id, hub.logins.online)}
