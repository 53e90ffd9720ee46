"""Every request and route of a private server, as a stranger, a guest, an invited player and the owner."""

import re
import urllib.error
import urllib.request
from pathlib import Path
from typing import get_args

import pytest

from shorewalk_protocol.requests import Request
from shorewalk_server.net import http
from tests.support.servers import ServerProcess
from tests.support.wire import play

WHO = STRANGER, GUEST, INVITED, OWNER = "stranger", "guest", "invited", "owner"
CHALLENGE = ".CRD./....W/..T../.D.../.B..."
KEYS = {"p256dh": "", "auth": ""}


def everyone(outcome):
    return dict.fromkeys(WHO, outcome)


def only(*allowed, gets, others):
    return everyone(others) | dict.fromkeys(allowed, gets)


def for_the_guest(reply):
    """Being invited, or the owner, opens nobody else's room."""
    return only(GUEST, gets=reply, others="not-a-member")


def for_the_owner(reply):
    return only(OWNER, gets=reply, others="not-owner")


def for_the_engines(reply):
    return everyone(reply) | {STRANGER: "not-invited"}


# Each request's fields, and who gets which reply or reason. A value in capitals stands for something of the test's.
# The rows run in order, and those that end a thing come last.
TABLE = {
    "hello": ({"name": "Again"}, everyone("welcome")),
    "ping": ({}, everyone("pong")),
    "create": ({"game": "four-shore"}, only(INVITED, OWNER, gets="created", others="not-invited")),
    "create with an invited bot": ({"game": "four-shore", "bot": "BOT"}, everyone("created")),
    "create with another bot": (
        {"game": "four-shore", "bot": "OTHER BOT"},
        only(INVITED, OWNER, gets="created", others="not-invited"),
    ),
    "create after that": ({"game": "four-shore"}, only(INVITED, OWNER, gets="created", others="not-invited")),
    "create a club": ({"game": "club"}, only(INVITED, OWNER, gets="created", others="not-invited")),
    "create a club with a bot": (
        {"game": "club", "bot": "BOT"},
        only(INVITED, OWNER, gets="created", others="not-invited"),
    ),
    "stand": ({}, everyone("standing")),
    "list-bots": ({"code": "BOT"}, everyone("bots")),
    "analyse": ({"moves": []}, for_the_engines("analysis")),
    "review": ({"moves": []}, for_the_engines("reviewed")),
    "try-again": ({"moves": list("cacacf"), "cell": "c"}, for_the_engines("tried")),
    "list-mistakes": ({}, everyone("mistakes")),
    "check": ({"challenge": CHALLENGE}, for_the_engines("checked")),
    "join": ({"room": "ROOM"}, for_the_guest("joined")),
    "knock": ({"code": "PLAY"}, everyone("knocked")),
    "act": ({"room": "ROOM", "action": {"type": "ask", "what": "rematch"}}, for_the_guest("done")),
    "signal": ({"room": "ROOM", "gesture": {"type": "react", "picture": "wave"}}, for_the_guest("ok")),
    "invite": ({"room": "ROOM"}, for_the_guest("invitation")),
    "list-rooms": ({}, everyone("rooms")),
    "list-records": ({"room": "ROOM"}, for_the_guest("records")),
    "replay": ({"room": "ROOM", "number": 1}, for_the_guest("replayed")),
    "get-results": ({"room": "ROOM"}, for_the_guest("no-tournament")),
    "seen": ({"room": "ROOM", "version": 1}, everyone("ok")),
    "link-device": ({}, everyone("device-link")),
    "open": ({"code": "BOT"}, everyone("opened")),
    "redeem": ({"code": "PLAY"}, everyone("link-gone")),
    "make-key": ({}, everyone("key")),
    "progress": ({}, everyone("progress")),
    "keep": ({"drawing": {"game": "four-shore", "options": {}}}, everyone("ok")),
    "choose-animal": ({"animal": "🐢"}, everyone("ok")),
    "add-members": ({"room": "ROOM", "names": ["Mia"]}, for_the_guest("other-game")),
    "member-key": ({"room": "ROOM", "player": "HOST"}, for_the_guest("other-game")),
    "list-devices": ({}, everyone("devices")),
    "sign-out": ({"device": "another"}, everyone("no-such-device")),
    "rename": ({"name": "Renamed"}, everyone("ok")),
    "listen": ({}, everyone("ok")),
    "subscribe": ({"endpoint": "https://push.invalid/", "keys": KEYS}, everyone("push-off")),
    "unsubscribe": ({}, everyone("ok")),
    "owner-status": ({}, for_the_owner("status")),
    "owner-rooms": ({}, for_the_owner("stored-rooms")),
    "owner-invitations": ({}, for_the_owner("invitations")),
    "owner-people-shut-out": ({}, for_the_owner("people-shut-out")),
    "owner-invite": ({}, for_the_owner("invitations")),
    "owner-recover": ({"room": "ROOM"}, for_the_owner("recovery")),
    "owner-shut-out": ({"player": "HOST"}, for_the_owner("ok")),
    "owner-withdraw": ({"invitation": "INVITATION"}, for_the_owner("ok")),
    "owner-delete": ({"room": "ROOM"}, for_the_owner("ok")),
    "part": ({"room": "ROOM"}, everyone("ok")),
    "forget": ({}, everyone("ok")),
}
# Everyone gets the same. The cookie's route answers only the page's own script, with what that browser has sent.
ROUTES = {"/": 200, "/index.html": 200, "/healthz": 200, "/schema.json": 200, "/device/people": 403}
NO_ROUTES = dict.fromkeys(("/owner", "/status", "/metrics"), 404)


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("private") / "rooms.sqlite", "--private", "--no-push") as running:
        yield running


def test_every_request_and_route_has_a_row():
    source = "".join(file.read_text("utf-8") for file in Path(http.__file__).parent.glob("*.py"))
    # The page's other files are served by a table of their names.
    assert ROUTES.keys() - {"/index.html"} == set(re.findall(r'"(/[\w./-]*)"', source))
    assert {name.split()[0] for name in TABLE} == {kind.__struct_config__.tag for kind in get_args(Request)}


async def test_who_may_send_what(private, wire):
    clients = {who: await wire(private, who) for who in WHO}
    host = await wire(private, "Host")
    await clients[OWNER].ok("redeem", code=private.owner_link.partition("#")[2])
    (invitation,) = (await clients[OWNER].ok("owner-invite"))["invitations"]
    for each in host, clients[INVITED]:
        await each.ok("redeem", code=invitation["code"])
    room, codes = await host.host("four-shore", clients[GUEST])
    await play(room, host, clients[GUEST], "abababa")
    meant = {"ROOM": room, "PLAY": codes["play"], "HOST": host.player, "INVITATION": invitation["invitation"]}
    meant["BOT"] = (await (await wire(private, "Bot")).ok("stand", author=host.token))["code"]
    meant["OTHER BOT"] = (await (await wire(private, "Other bot")).ok("stand"))["code"]

    got = {}
    for kind, (fields, _) in TABLE.items():
        fields = {name: meant.get(str(value), value) for name, value in fields.items()}
        replies = {who: await client.ask(kind.split()[0], **fields) for who, client in clients.items()}
        got[kind] = {who: reply.get("reason") or reply["type"] for who, reply in replies.items()}
    assert got == {kind: outcomes for kind, (_, outcomes) in TABLE.items()}

    assert room not in str(clients[STRANGER].heard).replace(f"'room': '{room}', 'number'", "")
    nobody = await wire(private, None)
    for kind in TABLE.keys() - {"hello", "ping"}:
        assert (await nobody.refused(kind.split()[0], **TABLE[kind][0]))[0] == "hello-first"


def test_no_route_knows_who_asks_or_tells_anything_of_the_owners(private):
    """All of these come from loopback, as everything does behind a tunnel."""
    code = private.owner_link.partition("#")[2]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path, status in (ROUTES | NO_ROUTES).items():
        answers = set()
        for query, headers in ("", {}), (f"?code={code}", {"Authorization": f"Bearer {code}"}):
            try:
                answer = opener.open(urllib.request.Request(private.url + path[1:] + query, headers=headers))
            except urllib.error.HTTPError as refusal:
                answer = refusal
            with answer:
                answers.add((answer.status, answer.read()))
        ((found, body),) = answers
        assert found == status and code.encode() not in body
