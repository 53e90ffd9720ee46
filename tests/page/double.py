"""A person of the page on a second device with no browser, which quickly plays what a test needs."""

import json

from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, solutions
from tests.page.people import BareClient


class Double(BareClient):
    def __init__(self, socket, person, url):
        self._socket, self._url, sent = socket, url, []
        person.page.on("websocket", lambda ws: ws.on("framesent", lambda frame: sent.append(json.loads(frame))))
        person.choose_game(url, "four-shore")
        person.tap("play")
        person.enter_name()
        person.tap("menu.title", "home")
        token = next(each["token"] for each in sent if each["type"] == "hello")
        self.player = self.ask("hello", name=person.name, token=token)["player"]

    def ask(self, kind, **fields):
        return self._ask(kind, **fields)

    def act(self, room, action, **fields):
        self.ask("act", room=room, action={"type": action, **fields})

    def create(self, game="walk-the-dog", **options):
        return self.ask("join", room=self.ask("create", game=game, options=options)["room"])["room"]

    def link(self, room):
        return f"{self._url}#{self.ask('invite', room=room)['codes']['play']}"

    def join(self, link):
        self.ask("join", code=link.partition("#")[2])
        return self.player

    def club_tables(self, club):
        return [each["room"] for each in self.ask("list-rooms", clubs=True)["rooms"] if each.get("club") == club]

    def solve(self, room, number):
        self.act(room, "switch", game="walk-the-dog", options={"number": number})
        for piece, at in solution(number).items():
            self.act(room, "put", piece=piece, walker=at.walker, dog=at.dog)

    def begin(self, room, number):
        """Put one piece of that challenge, and give its cell."""
        self.act(room, "switch", game="walk-the-dog", options={"number": number})
        self.act(room, "put", piece="loose", dog=solution(number)["loose"].dog)
        return solution(number)["loose"].dog

    def drawings(self):
        return [each["options"] for each in self.ask("progress").get("drawings", [])]


def solution(number):
    return solutions(Challenge.parse(BOOKLET[number][1]))[0].placed
