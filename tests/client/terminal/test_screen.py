"""The full screen at 80 by 24, by keys and by mouse, against a real server."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from textual import events

from shorewalk_client.terminal.screen.app import Repeats, ShorewalkApp
from shorewalk_client.terminal.screen.dialogs import Key
from shorewalk_client.terminal.screen.table import TableScreen
from tests.support.servers import PATIENCE
from tests.support.terminal import play, seats_at
from tests.support.wire import eventually

LETTERS = ".CRD./....W/..T../.D.../.B..."


class Terminal:
    def __init__(self, pilot, table):
        self.pilot, self.table = pilot, table

    async def press(self, *keys):
        """Press the keys so that none counts as a repeat of the one before."""
        for key in keys:
            self.pilot.app._repeats = Repeats()
            await self.pilot.press(key)

    async def double_click_on(self, words):
        """Through the application, as a terminal's clicks come. The pilot's own go straight to the screen."""
        await self.shows(words)
        for kind in [events.MouseDown, events.MouseUp] * 2:
            self.pilot.app.post_message(kind(None, *self.where(words), 0, 0, 1, False, False, False))

    async def settle(self):
        await self.pilot.pause()
        await eventually(lambda: not self.table.controller.unanswered)

    @property
    def lines(self):
        return [strip.text for strip in self.pilot.app.screen._compositor.render_strips()]

    async def shows(self, words):
        try:
            async with asyncio.timeout(PATIENCE):
                while words not in "\n".join(self.lines):
                    await self.pilot.pause(0.02)
        except TimeoutError:
            pytest.fail("\n".join([f"{words!r} never came:", *self.lines]))

    def press_together(self, *keys):
        """As over a slow link, with no time to act on one key before the next."""
        for key in keys:
            self.pilot.app.post_message(events.Key(key, {"colon": ":", "enter": "\r"}.get(key)))

    def where(self, words):
        return next((line.index(words), y) for y, line in enumerate(self.lines) if words in line)

    def place(self, cell):
        """Find the cell on the screen, by the column's letter and the row's number."""
        letters = next(line for line in self.lines if line.split()[:2] == ["a", "b"])
        y = next(y for y, line in enumerate(self.lines[1:], 1) if line.split()[:1] == [cell[1:]])
        return letters.index(cell[0]), y

    def beside(self, cell):
        (x, y), reach = self.place(cell), self.table.board.cell_size[0] // 2
        return self.lines[y][x - reach] + self.lines[y][x + reach]

    async def click(self, *cells, **how):
        for cell in cells:
            await self.pilot.click(offset=self.place(cell), **how)

    async def click_on(self, words):
        await self.shows(words)
        await self.pilot.click(offset=self.where(words))


@asynccontextmanager
async def terminal(seat, size=(80, 24)):
    table = TableScreen(seat.controller)
    async with ShorewalkApp(table).run_test(size=size) as pilot:
        await pilot.pause()
        yield Terminal(pilot, table)


async def test_a_match_by_keys_and_mouse(seats):
    ann = await seats.new()
    async with terminal(ann) as screen:
        await screen.shows(f"Send this link: {await ann.link()}")
        assert screen.place("a1")[1] < screen.place("a5")[1] < screen.where("~~~")[1]
        ben = await seats.join("Ben", await ann.link())
        await screen.shows("Your turn, Ann (starfish).")
        moves = [
            lambda: screen.press("b", "enter"),
            lambda: screen.click("b5"),
            lambda: screen.press("left", "right", "space"),
        ]
        for number, move in enumerate(moves, 1):
            await move()
            await ben.do("e")
            await screen.shows(f"played e{number}")
        assert (screen.beside("e3"), screen.beside("e2")) == ("()", "  ")
        await screen.pilot.click(offset=(screen.place("b1")[0], screen.where("~~~")[1] + 1))
        await screen.shows("Ann (starfish) wins with the line b1 b2 b3 b4.")
        assert [screen.beside(f"b{row}") for row in range(1, 6)] == ["=="] * 4 + ["  "]
        await ben.do("rematch")
        await screen.click_on("y Yes")
        await screen.shows("Ben (crab) is on turn.")
        await screen.press("enter")
        await screen.shows("✗ It is the crab's turn.")


@pytest.mark.parametrize("size", [(80, 24), (170, 50)])
async def test_the_largest_flotsam_fits(seats, size):
    ann, ben = await seats.pair(rules="flotsam", area="/".join(["#........."] + ["." * 10] * 9), waves=False)
    async with terminal(ann, size) as screen:
        await screen.press("j", "1", "0", "enter")
        await ben.do("a10")
        await screen.shows("played a10")
        await screen.click("j1")
        await ben.sees(lambda view: view.moves == ("j10", "a10", "j1"))
        assert screen.where("~~~")[1] > screen.place("a10")[1]
        # Here "i" names a column, so the key for inviting is not offered.
        assert [key.key for key in screen.table.query(Key) if key.display] == ["t", "o", "p", ":", "m", "q"]


@pytest.mark.long
async def test_a_puzzle_by_keys_and_mouse(seats):
    ann, ben = await seats.pair("walk-the-dog", challenge=LETTERS)
    async with terminal(ann) as screen:
        await screen.press("b", "5", "enter")
        await ben.hears("Ann holds the blue dog.")
        await screen.press("up", "enter")
        await screen.shows("Put the yellow walker")
        await screen.click("e2", "e3")
        await screen.shows("✗ The yellow leash would be slack")
        await screen.click("e2", "e4")
        await screen.shows("Put the red walker")
        await screen.click_on("loose")
        await screen.click("b2")
        await screen.shows("! The loose dog on b2 stands")
        assert screen.beside("b2") == screen.beside("b1") == "!!"
        await screen.press("x")
        await screen.shows("The loose dog was lifted.")
        await screen.press("h")
        await screen.shows("? Look at")
        await ben.do("loose d1")
        await screen.shows("put loose")
        await screen.shows("Put the red walker")
        await screen.click("c1", "d3")
        await screen.shows("Solved!")
        await screen.press("g")
        await screen.shows("4 dogs still to put.")


async def test_a_command_whose_keys_arrive_together_is_not_taken_for_shortcuts(seats):
    ann, _ = await seats.pair()
    async with terminal(ann) as screen:
        await screen.shows("Your turn")
        screen.press_together("colon", *"lock", "enter")
        await eventually(lambda: ann.view.locked)


async def test_keys_that_arrive_together_play_the_cell_that_was_chosen(seats):
    ann, ben = await seats.pair()
    async with terminal(ann) as screen:
        await screen.shows("Your turn")
        screen.press_together("a", "right", "p", "enter", "f")
        await ben.sees(lambda view: view.moves)
        assert ben.view.moves == ("b1",)
        await ben.hears("Ann points at b1.")


async def test_keys_that_arrive_together_put_a_walker_and_its_dog(seats):
    ann, ben = await seats.pair("walk-the-dog", challenge=LETTERS)
    async with terminal(ann) as screen:
        await screen.shows("Put the blue walker")
        screen.press_together("tab", "e", "2", "enter", "e", "4", "enter", "a")
        await ben.sees(lambda view: view.pieces["yellow"])
        assert (ben.view.pieces["yellow"].walker, ben.view.pieces["yellow"].dog) == ("e2", "e4")


async def test_the_menu_asks_before_resigning_and_leads_to_a_replay(seats):
    ann, ben = await seats.pair()
    await play(ann, ben, "cd")
    async with terminal(ann) as screen:
        for answer in "No", "Yes, resign":
            assert ann.view.phase == "playing"
            await screen.press("m")
            await screen.click_on("Give up")
            await screen.click_on(answer)
        await screen.shows("Ann (starfish) resigned.")
        await screen.press("m")
        await screen.click_on("Records…")
        await screen.click_on("Go through the last game")
        await screen.shows("Ann (starfish) starts.")
        await screen.press("end", "left")
        await screen.shows("Move 1: Ann (starfish) played c1.")
        await screen.press("escape", "colon", *"switch", "enter")
        await screen.click_on("from the booklet…")
        await screen.shows("Which number?")
        await screen.press("7", "enter")
        await screen.shows("Walk the Dog, number 7")


async def test_names_are_only_ever_text(seats):
    ann = await seats.new()
    hostile = await seats.join("[/b][@click=quit]x", await ann.link())
    async with terminal(ann) as screen:
        await screen.shows("[/b][@click=quit]x")
        await screen.click("b2", button=3)
        await hostile.hears("Ann points at b2.")
        await hostile.do("point e4")
        await screen.shows("at e4.")
        assert screen.beside("e4") == "▶◀"
        await screen.press("colon", *"remove", "enter")
        await screen.shows("Remove whom?")
        await screen.press("enter")
        await screen.shows("Yes, remove [/b][@click=quit]x")


async def test_a_move_made_while_the_server_is_dead_is_played_once(start_server):
    server = start_server()
    async with seats_at(server) as seats:
        ann, ben = await seats.pair()
        async with terminal(ann) as screen:
            server.kill()
            await screen.shows("Reconnecting…")
            await screen.press("enter", "enter")
            await screen.shows("Not sent yet: place c.")
            await asyncio.to_thread(server.start)
            await ben.do("a")
            await screen.shows("Ben (crab) played a1.")
            await screen.shows("● Connected")
            await ann.sees(lambda _: not ann.controller.unanswered)
            assert ann.view.moves == ("c1", "a1")


async def test_a_crowded_room_says_how_many_are_not_shown(seats):
    ann = await seats.new(game="walk-the-dog", number=1)
    await ann.do(*(f"with Cousin {number}" for number in range(1, 12)))
    await seats.join(None, await ann.link(), watch=True)
    async with terminal(ann) as screen:
        for words in "Cousin 6", "and 5 more", "1 watching":
            await screen.shows(words)


async def test_a_confirmation_that_was_opened_on_one_game_does_not_resign_the_next(seats):
    ann, ben = await seats.pair()
    async with terminal(ann) as screen:
        await screen.press("m")
        await screen.click_on("Give up")
        await screen.shows("Give this game up?")
        await ben.do("resign", "switch --rules windless")
        await ann.sees(lambda view: view.options.rules == "windless")
        await screen.click_on("Yes, resign")
        await screen.shows("✗")
        assert ann.view.phase == "playing"


async def test_a_yes_that_was_typed_for_a_takeback_does_not_accept_a_draw(seats):
    ann, ben = await seats.pair()
    await play(ann, ben, "cd")
    await ben.do("takeback")
    async with terminal(ann) as screen:
        await screen.shows("asks to take a move back")
        await screen.press("colon", *"yes")
        await (await seats.join("Ann", await ann.link())).do("no")
        await ben.do("draw")
        await ann.sees(lambda view: view.offer and view.offer.what == "draw")
        await screen.press("enter")
        await screen.shows("✗")
        assert (ann.view.phase, ann.view.offer.what) == ("playing", "draw")


async def test_with_two_at_the_device_the_screen_asks_who_gives_up(seats):
    both = await seats.new()
    await both.do("with Ben")
    async with terminal(both) as screen:
        await screen.press("m")
        await screen.click_on("Give up")
        await screen.shows("Who gives up?")
        await screen.press("down", "enter")
        await screen.click_on("Yes, resign Ben")
        await screen.shows("Ben (crab) resigned.")


async def test_a_double_press_or_a_double_click_undoes_one_step(seats):
    ann = await seats.new(game="walk-the-dog", challenge=LETTERS)
    await ann.do("blue b5 b4", "yellow e2 e4", "loose d1")
    async with terminal(ann) as screen:
        await screen.double_click_on("u Undo")
        await screen.shows("The loose dog was lifted.")
        await screen.press("left")
        # The second comes once the first is done, as it does with a server nearby.
        first, second = events.Key("u", "u"), events.Key("u", "u")
        screen.pilot.app.post_message(first)
        await screen.shows("The yellow dog was lifted.")
        screen.pilot.app.post_message(second)
        await screen.settle()
        assert [piece for piece, at in ann.view.pieces.items() if at] == ["blue"]
        assert "✗" not in "".join(screen.lines)


async def test_the_second_half_of_a_double_press_does_not_choose_in_the_next_dialog(seats):
    ann = await seats.new()
    async with terminal(ann) as screen:
        await screen.press("colon", *"bot")
        first, second = events.Key("enter", "\r"), events.Key("enter", "\r")
        screen.pilot.app.post_message(first)
        await screen.shows("Which bot?")
        screen.pilot.app.post_message(second)
        await screen.settle()
        await screen.shows("Which bot?")
        assert len(ann.view.members) == 1


async def test_the_enter_that_opened_the_screen_plays_no_move_if_it_repeats(seats):
    ann, _ = await seats.pair()
    second = events.Key("enter", "\r")
    async with terminal(ann) as screen:
        screen.pilot.app.post_message(second)
        screen.press_together("a", "enter")
        await ann.sees(lambda view: view.moves)
        assert ann.view.moves == ("a1",)


@pytest.mark.parametrize(
    ("key", "times", "taken"),
    [
        ("enter", [0, 0.2, 1.0], 2),
        ("enter", [0, *(0.66 + n / 25 for n in range(100))], 1),
        ("enter", [0, 0.4, 0.8, 1.2], 2),
        ("left", [0, 0.03, 0.06], 3),
    ],
    ids=["double, then meant", "held", "impatient", "an arrow"],
)
def test_which_presses_are_repeats(key, times, taken):
    repeats, presses = Repeats(), [events.Key(key, None) for _ in times]
    for press, time in zip(presses, times, strict=True):
        press.time = time
    assert sum(not repeats.ignores(press, is_typing=False) for press in presses) == taken


async def test_a_typed_command_is_completed_and_recalled(seats):
    ann, ben = await seats.pair()
    async with terminal(ann) as screen:
        await screen.press("colon", "p", "l")
        await screen.shows("place")
        await screen.press("tab", "space", "c", "tab", "tab", "tab", "backspace", "enter")
        await ben.do("a")
        await screen.shows("Ben (crab) played a1.")
        await screen.press("colon", "p", "o", "tab", "space", "d", "tab", "tab", "enter")
        await ben.hears("Ann points at d2.")
        await screen.press("colon", "x", "up", "up", "up", "down", "up", "enter")
        await ann.sees(lambda view: view.moves == ("c1", "a1", "c2"))


async def test_a_club_takes_a_member_to_a_table_and_a_click_opens_it_again(seats):
    ann, ben = await seats.pair("club")
    async with terminal(ann) as screen:
        await ben.do("challenge Ann", "play", "c")
        await screen.shows("Your turn, Ann (crab).")
        await screen.press("z")
        await screen.click_on("Ben plays Ann")
        await screen.shows("Your turn, Ann (crab).")
        await screen.press("d", "enter")
        await ben.sees(lambda view: len(view.moves) == 2)
        await ben.do("back", "close Ann")
        await screen.shows("No tables yet.")


async def test_a_mistake_is_shown_on_the_beach_and_tried_again_there(seats):
    ann, ben = await seats.pair()
    await play(ann, ben, "cacacfc")
    async with terminal(ben) as screen:
        await screen.shows("wins with the line")
        await screen.press("v")
        await screen.shows("Move 6: Ben (crab) played f1")
        assert "!" in screen.lines[screen.place("c4")[1]][:40]
        await screen.click_on("Try move 6 again")
        await screen.shows("The crab played f1 here.")
        await screen.click("a3")
        await screen.shows("Not a3")
        await screen.press("enter")
        await screen.shows("The crab played f1 here.")
        await screen.press("c", "enter")
        await screen.shows("Yes, c4!")
