"""Links whose # an app has escaped, so that the browser sends the code."""

from urllib.parse import urljoin

import pytest

from tests.support.raw import fetch

CODE = "7KMC-49XT-HW2R"


@pytest.mark.parametrize(
    "path",
    [
        f"/%23{CODE}",
        f"/%2523{CODE}",
        f"/%23{CODE}?utm_source=mail&next=/a/b",
        f"/%23{CODE}%3Futm_source%3Dmail",
        f"/%23{CODE}&data=05",
        f"/%23{CODE}/",
        f"/%23{CODE}).",
        f"/index.html%23{CODE}",
        f"/?fbclid=1%23{CODE}",
        "/%237kmc%2049xt%2Dhw2r",
        f"/%23{CODE}%0D%0ASet-Cookie:%20a=b",
    ],
)
async def test_it_leads_to_the_room_under_whatever_path_the_page_has(server, path):
    answer = await fetch(server, path)
    assert (answer.status, answer.headers["Cache-Control"]) == (302, "no-store")
    assert (
        urljoin(f"https://example.org/games{path}", answer.headers["Location"]) == f"https://example.org/games/#{CODE}"
    )
    assert "Set-Cookie" not in answer.headers


@pytest.mark.parametrize(
    "path",
    ["/%23", "/%237KMC", "/%23//example.org", "/%23%0D%0AA:%20b", "/%23%ff", "/" + "%23" * 2000],
    ids=lambda path: path[:20],
)
async def test_without_a_code_there_is_no_redirect(server, path):
    answer = await fetch(server, path)
    assert answer.status == 404 and "Location" not in answer.headers
