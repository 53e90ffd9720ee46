"""What only a club's host can type."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import click

from shorewalk_protocol import Illegal, Link, Malformed
from shorewalk_protocol.club import Tournament
from shorewalk_protocol.four_shore.position import Creature, other
from shorewalk_protocol.names import folded_name

from ...sockets import is_this_machine
from .. import words
from ..cards import KeyCard, read_names, save_cards
from ..controller import Controller
from ..dialog import Choice, Dialog
from ..files import path_of, read_saved
from ..games.club import SYSTEMS, table_line
from ..setups import Setup, read_flags, setup_choices
from ..words import are_alike, find_member, name_of
from .club import club_of, has_tournament, hints_remark, view_of
from .command import Answer, Group, Incomplete, one_of, whom
from .hosting import HOSTING
from .seats import ONLY_HERE

_TOURNAMENT_FLAGS = [
    click.Option(["--rounds"], type=click.IntRange(1, 1000)),
    click.Option(["--players"]),
    click.Option(["--me"], is_flag=True),
    click.Option(["--here"], is_flag=True),
    click.Option(["--held"], is_flag=True),
    click.Option(["--twice"], is_flag=True),
]
_FIELDS = {"everyone but me": "", "everyone": " --me", "those who are here, but not me": " --here"}
_PUZZLE_FLAGS = [click.Option(["--pairs"], is_flag=True), click.Option(["--pair"], multiple=True)]
_DECISION = re.compile(r"([0-9]{1,3})\s+(.+?)(?:\s+(won|lost|drew|neither))?", re.IGNORECASE)

RUNNING = Group("run", "Tournaments and puzzles")
_running = partial(RUNNING.command, game="club")
_setting = partial(HOSTING.command, game="club", before="lock", offered=lambda controller: controller.is_host)


def _under_way(controller: Controller) -> Tournament | None:
    tournament = view_of(controller).tournament
    return tournament if tournament and not tournament.over else None


def _while(wanted: Callable[[Tournament], object] = bool) -> Callable[[Controller], object]:
    """Make a predicate that is true for the host, during a tournament of which `wanted` holds."""
    return lambda controller: controller.is_host and (now := _under_way(controller)) and wanted(now)


def _has_puzzle(controller: Controller) -> bool:
    puzzle = view_of(controller).puzzle
    return puzzle is not None and not puzzle.over


def _members(controller: Controller, typed: str) -> list[str]:
    return [find_member(controller.view, name.strip()) for name in typed.split(",") if name.strip()]


@_running(
    "tournament [swiss|round-robin] [OPTIONS]",
    "Start a tournament",
    offered=lambda controller: controller.is_host and not _under_way(controller),
    details="All members but you play. --me adds you, --here leaves out those who are away, and --players Ann, "
    "Ben names them. --rounds 3 is for a Swiss, and --twice for a round robin. With --held, you start "
    "each round. It also takes 4 Shore's options.",
)
async def start_tournament(controller: Controller, typed: str) -> Answer:
    if not typed:
        usual = {f"A {name}: {who}": id + flag for id, name in SYSTEMS.items() for who, flag in _FIELDS.items()}
        question = "Such as: swiss --rounds 3 --clock 5m --players Ann, Ben, Cy. Or: round-robin --twice"
        raise Incomplete("Which tournament?", usual, Choice("With other options…", "tournament", question))
    system, _, rest = re.sub(r"(?i)^round\s+robin", "round-robin", typed).partition(" ")
    system = one_of(system, SYSTEMS)
    own, setup = _read(rest, "four-shore", _TOURNAMENT_FLAGS)
    present = (each for each in controller.view.members if not own["here"] or each.player not in controller.away)
    players = [each.player for each in present if each.player != controller.me.id]
    if own["players"]:
        players = _members(controller, own["players"])
    players = [*dict.fromkeys(players + [controller.me.id] * own["me"])]
    fields = {"rounds": own["rounds"], "held": own["held"], "twice": own["twice"], "options": setup.options}
    await controller.act(controller.host, "start-tournament", system=system, players=players, **fields)
    return hints_remark(controller, setup)


def _read(typed: str, game: str, extra: list[click.Option]) -> tuple[dict[str, Any], Setup]:
    """The values of the `extra` flags, and the game's own options."""
    flags = read_flags(typed, extra)
    own = {str(option.name): flags.pop(str(option.name)) for option in extra}
    setup = Setup.read(**flags | {"game": flags["game"] or (game,)})
    if setup.game != game:
        raise Malformed(f"This is for {game} only.")
    return own, setup


@_running(
    "decide [ROUND] [NAME] [won|lost|drew|neither]",
    "Decide a game, or correct its result",
    offered=lambda controller: controller.is_host and has_tournament(controller),
    details='Such as "decide 2 Ben won". With neither, both lose.',
)
async def decide(controller: Controller, typed: str) -> Answer:
    """The round has to be named, or a line that is sent twice would decide the next round's game too."""
    results = await club_of(controller).results()
    games, names = results.games, words.names(results.tournament.standings)
    if not typed:
        latest = sorted(games, key=lambda game: (-game.round, game.result is not None))
        labels = {f"Round {g.round}: {table_line(g, names)}": f"{g.round} {names[g.starfish]}" for g in latest}
        raise Incomplete("Which game?", labels)
    if not (found := _DECISION.fullmatch(typed)):
        raise Malformed('Give the round, a player, and won, lost, drew or neither, as in "decide 2 Ben won".')
    player = next((id for id, name in names.items() if are_alike(name, found[2])), None)
    player = player or find_member(controller.view, found[2])
    game = next((each for each in games if each.round == int(found[1]) and player in (each.starfish, each.crab)), None)
    if game is None:
        raise Illegal(f"{names.get(player) or name_of(controller.view, player)} has no game in round {found[1]}.")
    side: Creature = "starfish" if player == game.starfish else "crab"
    if not found[3]:
        rival = names[getattr(game, other(side))]
        outcomes = {f"{names[player]} won": "won", f"{rival} won": "lost", "A draw": "drew", "Both lose": "neither"}
        raise Incomplete("How did it end?", outcomes)
    winner = {"won": side, "lost": other(side), "drew": "draw", "neither": "neither"}[found[3].lower()]
    await controller.act(controller.host, "decide", room=game.room, winner=winner)
    return f"That game of round {game.round} is decided."


@_running("add NAME", "Add a latecomer, or take someone back", offered=_while())
async def add(controller: Controller, name: str) -> None:
    tournament = _under_way(controller)
    playing = {row.player for row in tournament.standings if not row.withdrawn} if tournament else set()
    others = (each.player for each in controller.view.members if each.player not in playing)
    await controller.act(controller.host, "add-player", player=whom(controller, name, "Add whom?", others))


@_running("hold-rounds", "Hold the next round", offered=_while(lambda tournament: not tournament.held))
async def hold_rounds(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "hold", held=True)


@_running("next-round", "Start one round, and hold the next", offered=_while(lambda tournament: tournament.held))
async def next_round(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "next-round")


@_running("go-on", "Let rounds start by themselves again", offered=_while(lambda tournament: tournament.held))
async def go_on(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "hold", held=False)


@_running(
    "end-tournament",
    "End the tournament now",
    offered=_while(),
    confirm=lambda *_: Dialog("End the tournament?", ["Unfinished games do not count."]),
)
async def end_tournament(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "end-tournament")


@_running(
    "puzzle [OPTIONS]",
    "Set a puzzle for all",
    offered=lambda controller: controller.is_host,
    details="It takes Walk the Dog's options. --pair Ann, Ben makes a pair, and can be repeated. --pairs pairs "
    "off the others who are here.",
)
async def puzzle(controller: Controller, typed: str) -> Answer:
    own, setup = _read(typed, "walk-the-dog", _PUZZLE_FLAGS)
    if typed.lower() in ("", "--pairs"):
        choices = setup_choices("puzzle", "walk-the-dog")
        if typed:
            choices = [replace(each, line=each.line.replace(" --", " --pairs --", 1)) for each in choices]
        return Dialog("Which puzzle?", choices=choices + [Choice("In pairs…", "puzzle --pairs")] * (not typed))
    pairs = [_members(controller, each) for each in own["pair"]]
    if own["pairs"]:
        taken = {controller.me.id, *controller.away, *(player for pair in pairs for player in pair)}
        rest = [each.player for each in controller.view.members if not each.bot and each.player not in taken]
        pairs += [rest[place : place + 2] for place in range(0, len(rest), 2)]
    await controller.act(controller.host, "start-puzzle", options=setup.options, pairs=pairs)
    return await setup.keep_drawing(controller.me.client)


@_running(
    "end-puzzle",
    "End the puzzle for all",
    offered=lambda controller: controller.is_host and _has_puzzle(controller),
    confirm=lambda *_: Dialog("End the puzzle?", ["Its tables close, and everyone can look at them."]),
)
async def end_puzzle(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "end-puzzle")


@_setting("name [TEXT|off]", "Name the club")
async def name_club(controller: Controller, text: str) -> None:
    if not text:
        raise Incomplete("The club's name", {"No name": "off"}, Choice("A name…", "name", "Which name?"))
    await controller.act(controller.host, "configure", name="" if text.lower() == "off" else text)


@_setting("rename NAME = NEW", "Change what a member is called here")
async def rename(controller: Controller, typed: str) -> Answer:
    old, _, new = (part.strip() for part in typed.rpartition("=")) if "=" in typed else (typed, "", "")
    player = whom(controller, old, "Rename whom?", (each.player for each in controller.view.members))
    if not new:
        choice = Choice("A new name…", f"rename {old} =", "Which name?")
        return Dialog(f"Rename {name_of(controller.view, player)}", choices=[choice])
    await controller.act(controller.host, "rename-member", player=player, name=new)
    return None


def _with_output(typed: str) -> tuple[str, Path]:
    """What stands before `--output FILE`, and that file or else a name that is free."""
    rest, *given = re.split(r"(?:^|\s+)--output(?:\s+|=|$)", typed, maxsplit=1)
    names = (Path(f"cards-{number}.html" if number > 1 else "cards.html") for number in count(1))
    return rest, path_of(given[0]) if any(given) else next(each for each in names if not each.exists())


def _saved(controller: Controller, path: Path) -> list[str]:
    return [f"Saved in {path.absolute()}", *[ONLY_HERE] * is_this_machine(controller.me.client.server)]


@_setting(
    "add-members FILE [--output FILE]",
    "Make a member with a card for each name in a file",
    details="Write one name on each line. Names that the club has are left out. The keys are saved to print in "
    "cards.html, or as text with --output keys.txt.",
)
async def add_members(controller: Controller, typed: str) -> Answer:
    name, path = _with_output(typed)
    if not name:
        return Dialog(
            "Cards", choices=[Choice("From a file with one name on each line…", "add-members", "Which file?")]
        )
    view, new, known = controller.view, list[str](), list[str]()
    # Existing members are skipped, so that a list that is given again, perhaps with a latecomer, makes nobody twice.
    members = Counter(folded_name(each.name) for each in view.members if each.player != view.host)
    for each in read_names(read_saved(path_of(name).absolute())):
        members[folded_name(each)] -= 1
        (new if members[folded_name(each)] < 0 else known).append(each)
    left_out = [f"In the club already, and so left out: {words.listed(known)}."] * bool(known)
    if not new:
        return Dialog("Nobody was added", left_out)

    async def make() -> list[KeyCard]:
        cards = await club_of(controller).add_members(new)
        return [KeyCard(each.shown or each.name, Link(each.code, controller.me.client.server)) for each in cards]

    await save_cards(path, make)
    return Dialog(words.counted(len(new), "new card"), [*_saved(controller, path), *left_out])


def _confirm_new_card(_: Controller, typed: str) -> Dialog | None:
    return Dialog("Replace the card?", ["The old one ends, and their devices are signed out."]) if typed else None


@_setting(
    "new-card NAME [--output FILE]",
    "Replace a card that is lost",
    confirm=_confirm_new_card,
    details="Their devices are signed out. The key is saved as for add-members.",
)
async def new_card(controller: Controller, typed: str) -> Answer:
    (name, path), members = _with_output(typed), controller.view.members
    player = whom(controller, name, "Whose card?", (each.player for each in members if each.card))
    called = next(each.shown or each.name for each in members if each.player == player)

    async def make() -> list[KeyCard]:
        return [KeyCard(called, Link.parse(await club_of(controller).member_key(player)))]

    await save_cards(path, make)
    return Dialog(f"A new card for {called}", [*_saved(controller, path), "The old one no longer works."])


@_setting("hints [on|off]", "Allow hints at the club's tables, or not")
async def hints(controller: Controller, typed: str) -> None:
    if not typed:
        raise Incomplete("Hints at the club's tables?", {"Allowed": "on", "Off": "off"})
    await controller.act(controller.host, "configure", hints=one_of(typed, ["on", "off"]) == "on")
