"""Which person each connection on this node is logged in as. A change to the person can sign it out."""

from collections.abc import Callable
from dataclasses import dataclass, field

from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.pushes import Renamed

from ..rooms.audience import Listener
from ..runtime.runner import Observer, Runner
from ..stores.interface import Store
from .devices import shut_out
from .document import Device, Person, device_key, person_id, player_in
from .identity import device_of, players_of
from .kind import NOBODY, PEOPLE


@dataclass(slots=True, eq=False)
class Login:
    """A connection that has said hello. `first` is true if the player's id is a hash of its token.

    `on_signed_out` is None until the hello has succeeded, and while the device moves to another person.
    """

    listener: Listener
    device: Device
    online: "OnlinePerson"
    first: bool
    on_signed_out: Callable[[], None] | None = None
    wants_news: bool = False
    wants_changes: bool = False
    stands: bool = False

    @property
    def is_valid(self) -> bool:
        person, id = self.online.person, self.device.id
        return person.device(id) is not None or (self.first and not person.has_lost(id) and not person.forgotten)


@dataclass(slots=True, eq=False)
class OnlinePerson(Observer):
    player: str
    person: Person = NOBODY
    logins: list[Login] = field(default_factory=list)

    def changed(self, person: Person | None) -> None:
        before, self.person = self.person, person or NOBODY
        renamed = (before.name, before.animal) != (self.person.name, self.person.animal)
        for login in list(self.logins):
            if login.on_signed_out is not None and (self.person.shut_out or not login.is_valid):
                login.on_signed_out()
            elif renamed and login.wants_changes:
                login.listener.push((self.player, Renamed), login.listener.frame(Renamed()))

    def sign_out(self, device: str) -> None:
        for login in list(self.logins):
            if login.on_signed_out is not None and login.device.id == device:
                login.on_signed_out()


class Logins:
    def __init__(self, store: Store, runner: Runner) -> None:
        self.online: dict[str, OnlinePerson] = {}
        self._store = store
        self._runner = runner

    async def add(self, listener: Listener, token: str, label: str | None, *, new: bool = False) -> Login:
        """Log a token in. `new` says that it was made just now, so there is nothing to look up about it."""
        device = Device(device_of(token), label)
        linked = None if new else await self._store.find(device_key(device.id))
        if linked is not None and (login := await self._try(listener, device, player_in(linked), token, new)):
            return login
        for player in players_of(token):
            if login := await self._try(listener, device, player, token, new):
                return login
        raise Refused(ErrorCode.BAD_MESSAGE, "This token was signed out too often. Leave it out.", "bad-token")

    async def _try(self, listener: Listener, device: Device, player: str, token: str, new: bool) -> Login | None:
        id = person_id(player)
        if player not in self.online:
            self.online[player] = OnlinePerson(player)
            self._runner.observe(PEOPLE, id, self.online[player])
        login = Login(listener, device, self.online[player], player in players_of(token))
        login.online.logins.append(login)
        valid = False
        try:
            # Subscribe, then read: the other way round, a sign-out in between would be missed.
            if self._store.feed is not None:
                await self._store.feed.follow(id)
            if not new:
                await self._runner.read(PEOPLE, id)
            if login.is_valid and login.online.person.shut_out:
                raise shut_out()
            valid = login.is_valid
        finally:
            if not valid:
                self.remove(login)
        return login if valid else None

    def remove(self, login: Login) -> None:
        online = login.online
        online.logins.remove(login)
        if not online.logins:
            id = person_id(self.online.pop(online.player).player)
            self._runner.unobserve(id)
            if self._store.feed is not None:
                self._store.feed.unfollow(id)
