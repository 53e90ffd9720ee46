from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers
from websockets.http11 import Request

from shorewalk_server.net.http.origin_policy import OriginPolicy

PROXIES = OriginPolicy(proxies=[ip_network("10.0.0.0/8"), ip_network("::1")])


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", [], "192.0.2.1"),
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("::ffff:192.0.2.1", [], "192.0.2.1"),
        ("2001:db8:1:2:3:4:5:6", [], "2001:db8:1:2::/64"),
        ("fe80::1%eth0", [], "fe80::/64"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["nonsense"], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9", "198.51.100.7:4711, 10.0.0.2"], "198.51.100.7"),
        ("::ffff:10.0.0.1", ["[2001:db8::7]:4711"], "2001:db8::/64"),
        ("::1", ["2001:db8::7"], "2001:db8::/64"),
    ],
)
def test_only_a_trusted_proxy_is_believed_and_only_about_the_hop_before_it(peer, forwarded, address):
    request = Request("/ws", Headers([("X-Forwarded-For", hops) for hops in forwarded]))
    assert PROXIES.address_of(request, (peer, 1)) == address


def test_a_proxy_is_not_counted_as_one_address():
    assert PROXIES.peer_address(("10.0.0.1", 1)) is None
    assert PROXIES.peer_address(("2001:db8::7", 1)) == "2001:db8::/64"


def test_a_star_allows_any():
    request = Request("/ws", Headers(Host="games.example", Origin="https://games.example"))
    assert OriginPolicy().refuse_socket(request) and OriginPolicy().refuse_page(request)
    assert OriginPolicy(origins=["*"]).refuse_socket(request) is None
    assert OriginPolicy(hosts=["*"]).refuse_socket(request) is None
    assert OriginPolicy(hosts=["*"]).refuse_socket(
        Request("/ws", Headers(Host="games.example", Origin="https://a.example"))
    )
