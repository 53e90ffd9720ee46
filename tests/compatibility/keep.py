"""`python -m tests.compatibility.keep` adds a folder of samples, as this checkout writes them."""

import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from shorewalk_client.tokens import TokenFile
from tests.support.push_service import PushService
from tests.support.redis_server import RedisProcess
from tests.support.servers import ServerProcess
from tests.support.wire import Wire

from .household import NAMES, be_people, be_reminded, leave_traces, manage, play_bots, play_everything, run_a_club
from .kept import SAMPLES, all_samples, redis_commands, run_command


def write_lines(path, items):
    """JSON, with an item on each line."""
    lines = ",\n".join(json.dumps(item, ensure_ascii=False) for item in items)
    path.write_text(f"[\n{lines}\n]\n", "utf-8")


async def play(server, service, tokens):
    await be_reminded(server, service)
    people = [await Wire.open(server, name, token=tokens.token_for("http://games.example/", name)) for name in NAMES]
    for person in people:
        tokens.note(person.token, player=person.player)
    sent_before = await play_everything(*people)
    await run_a_club(*people)
    await leave_traces(server, people[0], people[2])
    await play_bots(server, *people[:2])
    await be_people(server, service, *people[:3])
    await manage(server, *people)
    server.kill()
    for person in people:
        await person.drop()
    return people[0].token, sent_before


async def converse(server, token, sent_before):
    """All that the host can learn of the rooms, less what depends on when they ask."""
    host, talk = await Wire.open(server, None), []

    async def ask(type, id=None, **fields):
        id = id or f"sample-{len(talk)}"
        talk.append({"request": {"type": type, "id": id, **fields}, "reply": await host.ok(type, id, **fields)})
        return talk[-1]["reply"]

    del (await ask("hello", name=NAMES[0], token=token))["now"]
    # Whether an invitation still shows its code depends on the date.
    del (await ask("owner-invitations"))["invitations"][0]["code"]
    await ask("owner-people-shut-out")
    await ask("list-devices")
    await ask("progress")
    await ask("list-bots")
    for request in sent_before:
        await ask(**request)
    for summary in (await ask("list-rooms", clubs=True))["rooms"]:
        room = summary["room"]
        await ask("invite", room=room)
        await ask("join", code=summary["code"])
        view = talk[-1]["view"] = await host.view(room)
        if view.get("clock"):
            del view["clock"]["since"]
        for past in view.get("past", ()):
            await ask("get-results", room=room, tournament=past["number"])
        for entry in (await ask("list-records", room=room))["records"]:
            replayed = await ask("replay", room=room, number=entry["number"])
            # Today's text must always be read, but a later one may be worded better. The views are only long.
            text = replayed.pop("text")
            del replayed["views"]
            imported = await ask("replay", text=text)
            del imported["text"], imported["views"]
    await host.drop()
    return talk


def make(sample, work):
    store = work / "rooms.sqlite"
    with (
        PushService() as service,
        ServerProcess(store, "--push-origin", service.origin, "--limit", "push-grace-seconds=86400") as server,
    ):
        token, sent_before = asyncio.run(play(server, service, TokenFile(work / "players.json")))
        server.start()
        talk = asyncio.run(converse(server, token, sent_before))
        server.stop()
    for name in "rooms.sqlite", "players.json":
        shutil.copyfile(work / name, sample / name)
    write_lines(sample / "conversation.json", talk)
    run_command("backup", sample / "rooms.backup", "--store", store)
    with RedisProcess(work) as redis:
        run_command("restore", sample / "rooms.backup", "--store", redis.patient_url)
        write_lines(sample / "redis.json", redis_commands(redis.client))


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "sample"
        draft.mkdir()
        make(draft, Path(folder))
        print(f"Kept {shutil.copytree(draft, SAMPLES / f'{len(all_samples()) + 1:03}')}")
