"""Every language has every text, and every refusal has words. `tsc` checks the keys that the code uses."""

import ast
import json
import re
from typing import get_args

import pytest

from shorewalk_protocol.bots import DeclineReason
from shorewalk_protocol.errors import ErrorCode
from shorewalk_protocol.four_shore.coach import MeritKind, MistakeKind, Reason
from shorewalk_protocol.four_shore.wire import BOT_LEVELS, OfferKind, Outcome
from shorewalk_protocol.signals import PICTURES
from shorewalk_protocol.walk_the_dog.wire import LEVELS, PIECES
from shorewalk_server.rooms import admission
from tests.page.people import LANGUAGES, ROOT, WEB, text_files, texts_of

ENGLISH = texts_of("en")
# The functions and classes that make a refusal, and which of their arguments is its reason.
RAISERS = {
    "not_allowed": 0,
    "slow_down": 0,
    "Illegal": 1,
    "Malformed": 1,
    "Refused": 2,
    "RateLimit": 3,
    "BadMessage": 2,
}
# Reasons that need no text: that of their error code says enough, or the page never sends what would cause them.
WITHOUT_TEXT = """
    area area-too-large bad-address bad-token both-sides cannot-claim cannot-host engine-busy leash-diagonal
    leash-slack leash-too-short line-length many-links needs-flotsam needs-row needs-walker no-hints
    not-a-cell not-a-piece not-a-record not-text off-board one-challenge other-player own-claim own-offer receipt-gone
    no-walker record-cut record-line seated server-fault store-away too-deep too-fast too-many-codes
    too-many-effects too-many-imports too-many-joined too-many-lookups too-many-questions too-many-rooms
    too-many-values too-many-waiting unknown-game unknown-option wave-carries not-watch-code
    exercise no-mistake no-such-exercise
    cannot-decline own-bot drawing-too-large
    club club-table own-challenge puzzle-for-all round-robin too-many-players too-many-rounds
    bad-keys bot-link last-device link-gone no-such-device push-off redeem-instead signed-out unknown-push-service
"""


def source_of(folder, pattern):
    return [path.read_text(encoding="utf-8") for path in folder.rglob(pattern)]


def reasons_in_the_server():
    yield from admission._REFUSALS
    for source in [*source_of(ROOT / "server", "*.py"), *source_of(ROOT / "protocol", "*.py")]:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and (at := RAISERS.get(getattr(node.func, "id", None))) is not None:
                yield from (each.value for each in node.args[at : at + 1] if isinstance(each, ast.Constant))


def test_the_page_offers_the_fifteen_languages():
    assert {path.stem for path in (WEB / "texts").iterdir()} == set(LANGUAGES)
    offered = re.findall(r'^  (\w\w): "', (WEB / "ui" / "languages.js").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(offered) == sorted(LANGUAGES)


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_language_has_every_text_with_the_same_placeholders(language):
    texts = texts_of(language)
    assert list(texts) == list(ENGLISH)
    for key, text in texts.items():
        assert text.strip(), key
        assert sorted(re.findall(r"{.*?}", text)) == sorted(re.findall(r"{.*?}", ENGLISH[key])), key
    assert [key for key, text in texts.items() if text == ENGLISH[key] and len(text) > 30] == []


def test_no_key_is_in_two_files():
    assert sum(len(json.loads(file.read_bytes())) for file in text_files("en")) == len(ENGLISH)


def test_every_refusal_has_words():
    aliases = dict(re.findall(r'^  "?([a-z-]+)"?: "([a-z-]+)",', (WEB / "net" / "errors.js").read_text(), re.MULTILINE))
    told = {key.removeprefix("error.") for key in ENGLISH if key.startswith("error.")}
    reasons = set(reasons_in_the_server())
    assert {"locked", "column-full", "undo-moved", "too-many-rooms"} <= reasons
    assert set(aliases.values()) <= told
    assert set(ErrorCode) - told == {ErrorCode.HELLO_FIRST}
    assert reasons - told - set(aliases) - set(WITHOUT_TEXT.split()) == set()


def test_every_word_of_the_protocol_has_a_text():
    words = {
        "bot": BOT_LEVELS,
        "clue": get_args(Reason),
        "declined": get_args(DeclineReason),
        "level": LEVELS,
        "merit": get_args(MeritKind),
        "mistake": set(get_args(MistakeKind)) - {"own-line"},
        "offer": get_args(OfferKind),
        "piece": PIECES,
        "react": PICTURES,
        "robot": BOT_LEVELS,
        "value": get_args(Outcome),
    }
    assert {f"{group}.{word}" for group, its_words in words.items() for word in its_words} <= set(ENGLISH)


def test_no_text_is_left_unused():
    source = "".join(source_of(WEB, "*.js") + source_of(WEB.parent / "tools", "bundle.mjs"))
    made = tuple(re.findall(r"`([a-z]+\.)\$\{", source))
    assert [key for key in ENGLISH if f'"{key}"' not in source and not key.startswith(made)] == []
