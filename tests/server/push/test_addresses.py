"""Which endpoints and flags are taken. Nothing here opens a connection."""

import pytest

from shorewalk_protocol import Refused
from shorewalk_server.news.push.addresses import NO_CONTACT, default_contact, push_contact, push_origin, target_of

OWN = {"http://127.0.0.1:9000", "https://push.example.org"}


@pytest.mark.parametrize(
    ("endpoint", "service"),
    [
        ("https://fcm.googleapis.com/fcm/send/a1:APA91b-_c", "Google"),
        ("https://jmt17.google.com/fcm/send/a", "Google"),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAA=", "Mozilla"),
        ("https://web.push.apple.com/QG-x", "Apple"),
        ("https://wns2-par02p.notify.windows.com/w/?token=BQ%2b%2fa%3d", "Microsoft"),
        ("http://127.0.0.1:9000/a", "http://127.0.0.1:9000"),
    ],
)
def test_a_known_service_s_endpoint_is_used_as_it_is(endpoint, service):
    target = target_of(endpoint, OWN)
    assert (target.service, target.url) == (service, endpoint)


def test_an_origin_has_one_spelling():
    assert target_of("HTTPS://Push.Example.org:443/A", OWN).url == "https://push.example.org/A"
    assert {push_origin(" https://Push.example.org:443/ "), push_origin("http://127.0.0.1:9000")} == OWN
    assert [push_origin(origin) for origin in ("http://localhost:1", "http://[::1]:1")]


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "fcm.googleapis.com/a",
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.example.org/a",
        "https://storage.googleapis.com/a",
        "https://notpush.apple.com/a",
        "https://fcm.googleapis.com@example.org/a",
        "https://user@fcm.googleapis.com/a",
        "https://example.org\\@fcm.googleapis.com/a",
        "https://example.org#.push.apple.com/a",
        "https://example.org/.push.apple.com/a",
        "https://web.puſh.apple.com/a",
        "https://fcm.googleapis.com/a b",
        "https://fcm.googleapis.com/a\r\nHost: example.org",
        "https://fcm.googleapis.com/a\n",
        "http://127.0.0.1:9001/a",
        "http://127.0.0.1:90001/a",
        "http://push.example.org/a",
    ],
)
def test_any_other_endpoint_is_refused(endpoint):
    with pytest.raises(Refused) as refused:
        target_of(endpoint, OWN)
    assert (refused.value.code, refused.value.reason) == ("not-allowed", "unknown-push-service")


@pytest.mark.parametrize("text", ["", "push.example.org", "https://push.example.org/a", "http://push.example.org"])
def test_a_wrong_origin_is_refused(text):
    with pytest.raises(ValueError, match="https"):
        push_origin(text)


def test_the_contact_is_always_at_a_public_domain():
    assert default_contact("https://games.example.org/secret/") == "https://games.example.org"
    for url in None, "http://games.example.org/", "https://localhost/", "https://pi.local/", "https://192.0.2.1/":
        assert default_contact(url) == NO_CONTACT
    assert push_contact("ann@example.org") == push_contact("mailto:ann@example.org ") == "mailto:ann@example.org"
    assert push_contact("https://example.org/about") == "https://example.org/about"
    for wrong in "ann", "ann@localhost", "http://example.org", "https://[::1]":
        with pytest.raises(ValueError, match="public domain"):
            push_contact(wrong)
