"""Who is on a device, and what the server says is theirs."""

from typing import NamedTuple

from websockets.sync.client import connect

from tests.page.people import BareClient
from tests.support.servers import PATIENCE

STORED_PEOPLE = """() => {
  const get = (name) => JSON.parse(localStorage.getItem(`shorewalk / ${name}`));
  const fields = (who) => ["token", "name", "player"].map((what) => [what, get(`${who} ${what}`)]);
  return (get("people") ?? []).map((who) => ({ who, ...Object.fromEntries(fields(who)) })).filter(({ name }) => name);
}"""


class Place(NamedTuple):
    name: str
    seat: str | None
    wins: int


class Belongings(NamedTuple):
    player: str
    name: str
    ticks: set[int]
    places: dict[str, Place]


def people_on(device):
    return device.page.evaluate(STORED_PEOPLE)


def names_on(device):
    return [person["name"] for person in people_on(device)]


def belongings_of(server, person):
    """Asked on a socket of its own, with that person's token. It joins no room, and so changes nothing."""
    with connect(server.ws, proxy=None, open_timeout=PATIENCE) as socket:
        client = BareClient(socket, person["name"], token=person["token"])
        player, places = client.welcome["player"], {}
        for room in client._ask("list-rooms", views=True, clubs=True)["rooms"]:
            wins = (room.get("view") or {}).get("score", {}).get("wins", {})
            for member in room["members"]:
                if member["player"] == player:
                    places[room["room"]] = Place(member["name"], member["seat"], wins.get(player, 0))
        return Belongings(player, client.welcome["name"], set(client._ask("progress")["solved"]), places)
