"""A club and its tables with no server, so that their messages can arrive late, twice and in any order."""

import csv
import io
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from shorewalk_protocol.club import standings_csv
from shorewalk_protocol.errors import Refused
from shorewalk_protocol.walk_the_dog import Challenge, solutions
from shorewalk_server.clubs.messages import SendOrders, SendReport
from shorewalk_server.clubs.orders import Reported
from shorewalk_server.clubs.rounds import PAST_KEPT
from shorewalk_server.clubs.tables import Obey, report_of
from shorewalk_server.rooms.document import Profile
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.rooms.profiles import SetProfile
from shorewalk_server.runtime.documents.kind import Due
from tests.support.puzzles import EXAMPLE
from tests.support.tables import Table

PUPILS = "ben", "cy", "dee", "eli", "fay"


class Club(Table):
    """Ann is the host. `tables` holds those that have been opened, and `effects` what is yet to be carried out."""

    def __init__(self, pupils=PUPILS):
        self.tables = {}
        super().__init__("club", ("ann", *pupils))

    def carry_out(self, effect):
        effect = msgspec.msgpack.decode(msgspec.msgpack.encode(effect), type=type(effect))
        if isinstance(effect, SendReport):
            self.run(Reported((effect.report,)))
        if not isinstance(effect, SendOrders):
            return
        for order in effect.orders:
            if order.id not in self.tables:
                table = self.tables[order.id] = Table()
                table.room, table.effects = None, self.effects
            table = self.tables[order.id]
            table.run(Obey(effect.sequence, order))
            if not order.club.closed:
                self.run(Reported((report_of(table.room),)))

    def settle(self):
        while self.effects:
            self.carry_out(self.effects.pop(0))
        return self.view

    def start(self, system, players=PUPILS, **fields):
        self.act("ann", "start-tournament", system=system, players=players, **fields)
        return self.settle()

    def decide(self, *results):
        """Each is the winner, or a pair who draw."""
        for result in results:
            table = next(each for each in self.view.tables if set(each.players) & {result, result[0]})
            winner = {table.starfish: "starfish", table.crab: "crab"}.get(result, "draw")
            self.act("ann", "decide", room=table.room, winner=winner)
        return self.settle()

    @property
    def points(self):
        return {row.player: row.points for row in self.view.tournament.standings}


def test_ties_are_broken_as_the_manual_says():
    club = Club()
    club.start("round-robin", PUPILS[:4])
    results = {"ben cy": "ben", "ben dee": "dee", "ben eli": "ben", "cy dee": "cy", "cy eli": "cy", "dee eli": "eli"}
    while not club.view.tournament.over:
        club.decide(*(results[" ".join(sorted(table.players))] for table in club.view.tables))
    rows = [
        (row.player, row.place, row.points, row.buchholz, row.sonneborn_berger)
        for row in club.view.tournament.standings
    ]
    assert rows == [("ben", 1, 2, 4, 3), ("cy", 2, 2, 4, 2), ("dee", 3, 1, 5, 2), ("eli", 4, 1, 5, 1)]


def test_a_round_robin_that_is_played_twice_swaps_the_starts_and_counts_both_games():
    club, games = Club(), []
    assert "Only a round robin" in str(
        club.refusal("ann", "start-tournament", system="swiss", players=PUPILS, twice=True)
    )
    club.start("round-robin", PUPILS[:3], twice=True)
    while not club.view.tournament.over:
        (table,) = club.view.tables
        games.append(table.players)
        club.decide("ben" if "ben" in table.players else table.starfish)
    assert len(set(games)) == 6 and games[3:] == [game[::-1] for game in games[:3]]
    rows = [
        (row.player, row.points, row.wins, row.losses, row.sonneborn_berger) for row in club.view.tournament.standings
    ]
    assert rows == [("ben", 4, 4, 0, 4), ("cy", 1, 1, 3, 1), ("dee", 1, 1, 3, 1)]


def test_a_latecomer_a_no_show_a_break_and_an_early_end():
    club = Club()
    first, second = club.start("swiss", PUPILS[:4], rounds=3).tables
    club.act("ann", "add-player", player="fay")
    club.act("ann", "hold")
    assert club.refusal("ann", "next-round").reason == "under-way"
    club.act("ann", "withdraw", player=second.crab)
    view = club.decide(first.starfish)
    assert view.tournament.round == 1 and [each.result.reason for each in view.tables] == ["decision", "forfeit"]
    club.act("ann", "add-player", player=second.crab)
    club.act("ann", "next-round")
    view = club.settle()
    assert view.tournament.bye in (first.crab, second.crab) and club.points[view.tournament.bye] == 1
    club.act("ann", "decide", room=first.room, winner="neither")
    club.act("ann", "end-tournament")
    assert {player for player, points in club.points.items() if points} == {second.starfish}
    assert {club.tables[each.room].view.club.ruling for each in club.settle().tables} == {"cancelled"}
    assert club.refusal("ann", "hold").reason == "no-tournament"


def test_in_a_round_robin_a_leaver_loses_the_rest_and_nobody_is_added():
    club = Club()
    club.start("round-robin", PUPILS[:3])
    assert club.refusal("ann", "add-player", player="fay").reason == "round-robin"
    club.act("cy", "leave")
    club.settle()
    assert club.decide("ben").tournament.over and club.points == {"ben": 2, "dee": 1, "cy": 0}
    assert len(club.tables) == 2


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"players": ["ben"]}, "players"),
        ({"players": ["ben", "ben"]}, "players"),
        ({"players": ["ben", "nobody"]}, "no-such-member"),
        ({"rounds": 6}, "too-many-rounds"),
        ({"options": {"rule": "waves"}}, "unknown-option"),
        ({"options": {"opening": list("abababa")}}, "game-over"),
    ],
)
def test_a_tournament_that_cannot_be_is_refused(fields, reason):
    assert (
        Club().refusal("ann", "start-tournament", **{"system": "swiss", "players": PUPILS, **fields}).reason == reason
    )


def test_a_place_in_a_tournament_goes_only_to_someone_who_has_none():
    club = Club()
    club.start("swiss", PUPILS[:4], rounds=2)
    club.decide("ben")
    club.act("ann", "rename-member", player="ben", name="Benjamin")
    assert club.refusal("cy", "claim", player="ben").reason == "would-merge"
    club.act("fay", "claim", player="ben")
    rows = club.act("ann", "vouch", player="fay", yes=True).tournament.standings
    assert (rows[0].player, rows[0].name, rows[0].points) == ("fay", "Benjamin", 1)
    assert "ben" not in [row.player for row in rows]


@pytest.mark.parametrize("lost", ["ben", "cy"])
def test_a_place_that_is_given_back_shows_in_the_list_before_its_table_has_heard(lost):
    club = Club()
    club.act("ben", "challenge", player="cy")
    club.tables[club.settle().tables[0].room].act("ben", "arrange", starfish="cy", crab="ben")
    club.settle()
    club.act("fay", "claim", player=lost)
    (listed,) = club.act("ann", "vouch", player="fay", yes=True).tables
    assert listed.players == tuple("fay" if each == lost else each for each in ("cy", "ben"))
    assert club.settle().tables == (listed,)


def test_a_tournament_clears_away_a_puzzle_that_everyone_has_solved():
    club = Club(PUPILS[:2])
    club.act("ann", "start-puzzle", options={"challenge": EXAMPLE}, pairs=[PUPILS[:2]])
    table = club.tables[club.settle().tables[0].room]
    for piece, at in solutions(Challenge.parse(EXAMPLE))[0].placed.items():
        table.act("ben", "put", piece=piece, dog=at.dog, walker=at.walker)
    club.settle()
    view = club.start("swiss", PUPILS[:2])
    assert view.puzzle is None and [each.kind for each in view.tables] == ["tournament"] and table.view.club.closed


@pytest.mark.parametrize("late", ["end-tournament", "next-round", "start-puzzle", "end-puzzle"])
def test_a_late_tap_of_the_host_leaves_alone_what_they_have_started_since(late):
    club = Club()
    club.start("swiss", PUPILS[:4], held=True)
    seen = club.room.version
    club.decide("ben")
    club.act("ann", "end-tournament", version=seen)
    club.start("swiss", PUPILS[:4], held=True)
    assert club.refusal("ann", late, version=seen).code == "stale"


def test_a_round_that_is_paired_differently_after_a_restore_gets_none_of_the_old_results():
    club = Club()
    first, second = club.start("swiss", PUPILS[:4], rounds=2).tables
    backup = club.room
    for table in club.decide(first.starfish, second.starfish).tables:
        club.tables[table.room].act(table.crab, "resign")
    assert club.settle().tournament.over
    club.room = ROOMS.restored(backup, club.room, 0, 0)
    club.wait(1)
    club.run(Due())
    view = club.decide(first.starfish, second.crab)
    assert view.tournament.round == 2 and [table.result for table in view.tables] == [None, None]


def test_a_club_keeps_so_many_tournaments_and_forgets_a_name_in_all_of_them():
    club = Club()
    for _ in range(PAST_KEPT + 3):
        club.start("swiss", PUPILS[:2])
        club.decide("ben")
    view = club.run(SetProfile("ben", Profile(1, "?", ())))
    assert [each.number for each in view.past] == list(range(PAST_KEPT + 2, 2, -1))
    assert {row.name for each in view.past for row in each.standings} == {"?"}


def test_challenges_are_bounded_and_finished_ones_make_way():
    club = Club()
    for seconds in range(1, 11):
        club.act("ben", "challenge", player="cy", options={"clock": {"seconds": seconds}})
    assert club.refusal("ben", "challenge", player="dee").reason == "too-many-challenges"
    finished = club.tables[club.settle().tables[0].room]
    finished.act("cy", "resign")
    club.settle()
    club.act("ben", "challenge", player="dee")
    assert len(club.settle().tables) == 10 and finished.view.club.closed and finished.view.club.ruling is None


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "\uff1d1", "007", "1/2", "TRUE", "'x"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    tournament = Club().start("swiss").tournament
    rows = [replace(tournament.standings[0], name=each, points=1.5) for each in (name, "Zoë, M.", "🦀")]
    text = standings_csv(replace(tournament, standings=tuple(rows))).encode().decode("utf-8-sig")
    read = [(row["name"], row["points"]) for row in csv.DictReader(io.StringIO(text, newline=""))]
    assert read == [(f"'{name}", "1.5"), ("Zoë, M.", "1.5"), ("🦀", "1.5")]


def some_action(club, rng):
    members = [member.player for member in club.room.joined]
    one, other = rng.choice(members), rng.choice(members)
    room = rng.choice([*club.tables, "none"])
    return rng.choice(
        [
            ("ann", "start-tournament", {"system": rng.choice(["swiss", "round-robin"]), "players": members[1:]}),
            ("ann", "decide", {"room": room, "winner": rng.choice(["starfish", "draw", "neither"])}),
            ("ann", rng.choice(["add-player", "add-player", "withdraw", "remove"]), {"player": one}),
            ("ann", rng.choice(["next-round", "end-tournament", "end-puzzle"]), {}),
            ("ann", "hold", {"held": rng.random() < 0.3}),
            ("ann", "start-puzzle", {"options": {"number": 1}, "pairs": [[one, other]]}),
            ("ann", "rename-member", {"player": one, "name": f"Name {rng.random()}"}),
            ("ann", "configure", {"hints": rng.random() < 0.5}),
            ("ann", "vouch", {"player": club.view.claims[0].player if club.view.claims else one, "yes": True}),
            (one, "claim", {"player": other}) if "ann" not in (one, other) else (one, "close-table", {"room": room}),
            (one, "challenge", {"player": other}),
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_in_whatever_order_messages_arrive_the_tables_end_as_the_club_says(seed):
    club, rng, delivered = Club(), Random(seed), []
    for turn in range(200):
        luck = rng.random()
        try:
            if luck < 0.35:
                player, action, fields = some_action(club, rng)
                club.act(player, action, **fields)
            elif luck < 0.38:
                club.join(f"new {turn}")
            elif luck < 0.65 and club.tables:
                table = rng.choice(list(club.tables.values())[-4:])
                player = rng.choice([member.player for member in table.room.joined] or ["nobody"])
                if table.view.club.kind == "puzzle":
                    table.act(player, "put", piece="loose", dog="d1")
                else:
                    table.act(player, "resign")
            elif luck < 0.9 and club.effects:
                delivered.append(club.effects.pop(rng.randrange(len(club.effects))))
                club.carry_out(delivered[-1])
            elif delivered:
                club.carry_out(rng.choice(delivered))
        except Refused:
            pass
        seated = {player for each in club.view.tables if each.kind != "tournament" for player in each.players}
        assert all(map(club.room.member, seated))
    view, names = club.settle(), {member.player: member.name for member in club.room.joined}
    assert [each.room for each in view.tables] == [slot.id for slot in club.room.table.slots]
    listed = {each.room: each for each in view.tables}
    for id, table in club.tables.items():
        assert ROOMS.is_sound(id, table.room)
        if id not in listed:
            assert table.view.club.closed
            continue
        members = {member.player: member.name for member in table.room.joined}
        assert members == {player: names[player] for player in listed[id].players if player in names}
        assert (table.view.phase == "over", table.view.club.hints) == (listed[id].over, view.hints)
        if listed[id].kind != "puzzle" and listed[id].result:
            assert table.view.result.winner == listed[id].result.winner
    assert len(club.records) == club.room.records <= sum(len(table.records) for table in club.tables.values())
