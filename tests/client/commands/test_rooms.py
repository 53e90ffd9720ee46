import json

from click.testing import CliRunner

from shorewalk_client.commands import main
from shorewalk_client.tokens import TokenFile
from tests.support.servers import free_port
from tests.support.terminal import Running, link_in, shorewalk


def test_with_no_rooms_it_says_how_to_make_one():
    result = CliRunner().invoke(main, ["rooms"])
    assert (result.exit_code, result.output) == (0, 'You have no rooms yet. "shorewalk new" makes one.\n')


def test_my_turn_comes_first_over_every_server_and_a_dead_one_hides_nothing(server, start_server):
    link = link_in(shorewalk("new", "--name=Ann", "--with=Ben", "--server", server.url).stdout)
    shorewalk("new", "--name=Ann", "--number=1", "--server", start_server().url)
    dead = f"http://127.0.0.1:{free_port()}/"
    TokenFile().token_for(dead, "Ann")
    before = TokenFile().players()

    result = CliRunner().invoke(main, ["rooms", "--name", "ann"])

    lines = result.stdout.splitlines()
    assert (result.exit_code, len(lines)) == (0, 4)
    assert lines[0] == "Your turn, Ann: 4 Shore with Ben. Last used just now."
    assert lines[1].strip() == f"shorewalk join '{link}' --name Ann"
    assert lines[2].startswith("Ann: Walk the Dog, being played. ")
    assert result.stderr.startswith(f"Cannot reach Shorewalk at {dead}")
    assert TokenFile().players() == before


async def test_waiting_passes_over_a_muted_room_and_the_list_leaves_out_one_that_is_put_away(server, player):
    ann, ben = await player(server, "Ann"), await player(server, "Ben", tokens=False)
    hidden, muted, slow = [await ann.create("four-shore", early_move=True) for _ in range(3)]
    await hidden.act("prefer", archived=True)
    await muted.act("prefer", muted=True)
    await slow.act("prefer", label="Sundays")
    await slow.place("a")
    bens = await ben.join((await slow.links()).play)

    with Running("rooms", "--wait", "--json") as waiting:
        await bens.act("ask", what="draw")
        assert waiting.finish() == 0
        news, _, listed = waiting.output.partition("\n")

    assert news == "An offer to answer, Ann: Sundays (4 Shore with Ben)."
    rooms = [(each["room"], each["waiting"], each["with"]) for each in json.loads(listed)]
    assert rooms == [(slow.id, ["offer"], ["Ben"]), (muted.id, ["turn"], [])]
