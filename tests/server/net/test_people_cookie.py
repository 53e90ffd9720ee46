from tests.support.raw import fetch

ROUTE, PEOPLE = "/device/people", "%5B%22a-secret-token%22%5D"
OWN = {"Shorewalk-Origin": "http://games.lan:8440"}


async def cookie_for(server, headers):
    answer = await fetch(server, ROUTE, headers=headers | {"Shorewalk-People": PEOPLE})
    cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
    return cookie, set(attributes)


async def test_the_cookie_is_told_and_renewed_among_many_others_and_never_logged(server):
    cookie, attributes = await cookie_for(server, OWN)
    assert attributes == {"Max-Age=34560000", "HttpOnly", "SameSite=Strict"}
    others = {"Cookie": f'odd={{"a b"; big={"a" * 20000}; {cookie}'}
    answer = await fetch(server, ROUTE, headers=OWN | others)
    assert (answer.body.decode().strip(), answer.headers["Cache-Control"]) == (PEOPLE, "no-store")
    assert answer.headers["Set-Cookie"].startswith(f"{cookie}; Max-Age")
    assert (await fetch(server, "/", headers=others)).status == 200
    assert (await fetch(server, ROUTE, headers=OWN | {"Cookie": f"{cookie}\x01"})).status == 400
    assert "a-secret-token" not in server.output


async def test_each_origin_has_its_own_cookie(server):
    cookie, _ = await cookie_for(server, OWN)
    answer = await fetch(server, ROUTE, headers={"Shorewalk-Origin": "http://games.lan:8441", "Cookie": cookie})
    assert (answer.body, "Set-Cookie" in answer.headers) == (b"\n", False)
    cookie, attributes = await cookie_for(server, {"Shorewalk-Origin": "https://games.lan"})
    assert cookie.startswith("__Secure-") and "Secure" in attributes


async def test_no_other_site_reads_or_sets_it(server):
    cookie, _ = await cookie_for(server, OWN)
    for method, headers, status in [
        ("GET", {}, 403),
        ("GET", {"Shorewalk-People": PEOPLE}, 403),
        ("OPTIONS", {"Origin": "http://other.example", "Access-Control-Request-Headers": "shorewalk-origin"}, 405),
        ("GET", OWN | {"Origin": "http://other.example"}, 403),
        ("GET", OWN | {"Sec-Fetch-Site": "same-site"}, 403),
        ("GET", OWN | {"Host": "other.example"}, 403),
        ("GET", OWN | {"Shorewalk-People": "a; Domain=lan"}, 400),
        ("GET", OWN | {"Shorewalk-People": "a" * 3801}, 400),
    ]:
        answer = await fetch(server, ROUTE, method, headers | {"Cookie": cookie})
        assert answer.status == status, headers
        assert b"secret" not in answer.body
        assert not [name for name in answer.headers if name.lower().startswith(("set-cookie", "access-control"))]
