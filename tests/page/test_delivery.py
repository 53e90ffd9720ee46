"""What a first visit fetches, and the QR code that the page makes."""

import io

import segno
import zxingcpp
from PIL import Image

from tests.page.people import BUNDLE, LANGUAGES
from tests.support.nginx import Nginx, certificate

MOST_BYTES = 150_000
DOWNLOADED = """performance.getEntries()
  .filter((entry) => entry.transferSize && (entry.entryType === "navigation" || entry.name.includes("/static/")))
  .map(({ name }) => name)"""


def test_a_first_visit_is_small_and_a_later_one_fetches_no_file(person, partner, server):
    heaviest = max(LANGUAGES, key=lambda language: (BUNDLE / "texts" / f"{language}.json").stat().st_size)
    link, eve = partner().watch_link, person("Eve", language=heaviest)
    asked = []
    eve.page.on("request", lambda request: asked.append(request.url))
    eve.watch(link)
    assert all(url.startswith(server.url) for url in asked)
    # With the cookie's route these are six, and a browser opens six connections at a time.
    files = {url.rpartition("/")[2] for url in asked if "/static/" in url}
    assert files == {"icon.svg", "main.js", "styles.css", "pictures.svg", f"{heaviest}.json"}

    # A headless browser leaves out what a home screen needs, so each file is fetched again here to be weighed.
    addresses = {*asked, *(server.url + name for name in ("icon.png", "manifest.webmanifest", "service-worker.js"))}
    as_the_page = {"Accept-Encoding": "gzip", "Shorewalk-Origin": server.url.rstrip("/")}
    answers = [eve.context.request.get(address, headers=as_the_page) for address in addresses]
    assert all(answer.ok for answer in answers)
    headers = sum(len(f"{name}: {value}\r\n") for answer in answers for name, value in answer.headers.items())
    weight = headers + sum(int(answer.headers["content-length"]) for answer in answers)
    print(f"{len(answers)} files in {heaviest}: {weight} bytes, {headers} of them headers")
    assert weight < MOST_BYTES

    eve.page.goto("about:blank")
    assert eve.watch(link).page.evaluate(DOWNLOADED) == []


def test_the_page_works_under_a_sub_path_behind_tls(person, start_server, tmp_path):
    nginx = Nginx(tmp_path, certificate(tmp_path))
    with nginx.over(start_server("--public-url", nginx.url)):
        ann = person("Ann", ignore_https_errors=True)
        link = ann.host(nginx.url)
        assert link.startswith(f"{nginx.url}#")
        assert ann.link("play") == link


def test_the_qr_code_scans_and_is_the_one_that_segno_makes(person, server):
    ann = person("Ann", device_scale_factor=1)
    link, page = ann.host(server.url), ann.page
    ann.tap("invite.title")
    assert ann.shown_link() == link
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(page.screenshot()))).text == link

    page = ann.open_sources(server.url)
    make = "async (text) => (await import('./ui/qr.js')).qrCode(text)"
    # The most that each version holds. With room to spare, the two pad differently.
    for length in 17, 32, 53, 78, 106, 134, 154, 192, 230:
        text = ("https://example.org/#CFHJ-2345-KMRT" * 9)[:length]
        expected = segno.make_qr(text, error="l", mode="byte", mask=0, boost_error=False).matrix
        assert page.evaluate(make, text) == [list(map(bool, row)) for row in expected], length
    assert page.evaluate(make, "x" * 231) is None
