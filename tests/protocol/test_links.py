from urllib.parse import quote

import pytest

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.links import Link, server_address, socket_address

CODE = "2568-CFHJ-KMRT"
SERVER = "https://games.example/shore/"
LINK = f"{SERVER}#{CODE}"


def safe(link):
    return f"https://eur01.safelinks.example/?url={quote(link, safe='')}&data=05%7C02%7Cann%40mail.example&reserved=0"


@pytest.mark.parametrize(
    "pasted",
    [
        LINK,
        LINK.upper(),
        LINK.lower(),
        f'  "{LINK}".\n',
        f"<{LINK}>",
        f"「{LINK}」。",
        f"\u202a{LINK}\u202c",
        f"Come and play: {LINK} see you at 5!",
        f"[our room]({LINK})",
        f"{SERVER}#2568 cfhj kmrt",
        f"{SERVER}#2568%20CFHJ%20KMRT",
        f"{SERVER}%23{CODE}",
        f"https%3A%2F%2Fgames.example%2Fshore%2F%23{CODE}",
        f"{SERVER}?fbclid=x#{CODE}",
        f"{SERVER}index.html#{CODE}",
        f"wss://games.example:443/shore/ws#{CODE}",
        safe(LINK),
        safe(safe(LINK)),
        f"Look: <{safe(LINK)}> see you!",
        f"{LINK}<{safe(LINK)}>",
        safe(f"{SERVER}?utm_source=mail&x=1#{CODE}"),
        safe(LINK).replace("-", "%2D"),
        safe(f"{SERVER}%23{CODE}"),
        f"{safe(SERVER)}#{CODE}",
        quote(quote(LINK, safe=""), safe=""),
        f"https://search.example/url?q={SERVER}%23{CODE}&sa=D&usg=AOv",
        f"https://out.example/?url={LINK}",
        f"{SERVER}?ref=https://mail.example/#{CODE}",
        f"Come: {SERVER}%23{CODE}?utm_source=chat, at 5",
        f"{SERVER}%2523{CODE}",
        f"[{LINK}]({LINK})",
        f'[games.example/shore/#{CODE}]({LINK} "our room")',
        f"**{LINK}**",
        f"Dear Ben,\n{LINK}\nAnn",
        LINK.replace("#", "\\#").replace("-", "\\-"),
        "> Come to https://games.exa\r\n> mple/shore/#2568-CF\r\n> HJ-KMRT at five",
        "https://games.exa=\r\nmple/shore/#2568-CF=\r\nHJ-KMRT",
        f"The rules are at https://rules.example/#waves and we play at {LINK}",
        f"Come to {SERVER}#2568–CFHJ–KMRT tonight",
        "ｈｔｔｐｓ：／／ｇａｍｅｓ．ｅｘａｍｐｌｅ／ｓｈｏｒｅ／＃２５６８ーＣＦＨＪーＫＭＲＴです",
        f"https://family:p%23ss@games.example/shore/#{CODE}",
    ],
)
def test_a_link_works_as_people_paste_it(pasted):
    assert str(Link.parse(pasted)) == LINK


def test_a_code_may_come_alone():
    assert Link.parse("'2568 cfhj kmrt'.") == Link.parse(f"#{CODE}") == Link(CODE)


@pytest.mark.parametrize(
    ("pasted", "reason"),
    [
        (SERVER, "no-code"),
        (LINK[:-1], "code-length"),
        (safe(LINK[:-1]), "code-length"),
        (safe(SERVER), "no-code"),
        pytest.param(f"{SERVER}{'a/' * 1000}#{CODE}", "bad-address", id="too long"),
        (f"{LINK} {SERVER}#2568-CFHJ-KMRW", "many-links"),
        (f"{LINK} https://other.example/#{CODE}", "many-links"),
        (f"{LINK} 2568-CFHJ-KMRW", "many-links"),
        (f"{CODE} 2568-CFHJ-KMRW", "many-links"),
        (f"{SERVER} is ours, and the code is #{CODE}", "bad-address"),
        (f"ftp://games.example/#{CODE}", "bad-address"),
        (f"http://games.example:99999/#{CODE}", "bad-address"),
        (f"http://games.example/\x1b[2J#{CODE}", "bad-address"),
    ],
)
def test_a_bad_link_says_why(pasted, reason):
    with pytest.raises(Malformed) as refusal:
        Link.parse(pasted)
    assert refusal.value.reason == reason


def test_an_address_without_a_scheme_is_not_joined_to_the_word_before_it():
    assert Link.parse(f"Join attic.local:8440/#{CODE}") == Link(CODE, "http://attic.local:8440/")
    assert Link.parse(f"[::1]:8440#{CODE}") == Link(CODE, "http://[::1]:8440/")
    assert Link.parse(f"The code: #{CODE}") == Link.parse(f"/%23{CODE}") == Link(CODE)


@pytest.mark.parametrize("address", ["ftp://ann:s3cret@games.example/", "http://ann:s3cret/x@games.example/"])
def test_a_password_is_not_repeated_in_a_message(address):
    with pytest.raises(Malformed) as refusal:
        Link.parse(f"{address}#{CODE}")
    assert "s3cret" not in str(refusal.value)


def test_a_path_keeps_its_escapes():
    link = f"https://games.example/our%20games%3F/#{CODE}"
    assert str(Link.parse(link)) == link


@pytest.mark.parametrize(
    ("typed", "server", "socket"),
    [
        ("attic.local:8440", "http://attic.local:8440/", "ws://attic.local:8440/ws"),
        ("ws://[::1]:8440/ws", "http://[::1]:8440/", "ws://[::1]:8440/ws"),
        ("HTTPS://Games.Example/Shore", "https://games.example/Shore/", "wss://games.example/Shore/ws"),
    ],
)
def test_a_server_has_one_spelling(typed, server, socket):
    assert (server_address(typed), socket_address(typed)) == (server, socket)
