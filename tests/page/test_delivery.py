"""What a first visit fetches, and the QR code that the page makes."""

import io
import re

import pytest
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


@pytest.mark.parametrize("path", ["", "shorewalk/" * 30])
def test_the_qr_code_scans_with_medium_error_correction_or_better(person, start_server, path):
    address = f"https://games.example/{path}"
    ann = person("Ann", size="tablet", device_scale_factor=2)
    ann.host(start_server("--public-url", address).url)
    ann.tap("invite.title")
    link = ann.shown_link()
    scanned = zxingcpp.read_barcode(Image.open(io.BytesIO(ann.front.locator(".qr svg").screenshot())))
    assert link.startswith(f"{address}#")
    assert (scanned.text, scanned.ec_level in ("M", "Q", "H")) == (link, True)


def test_the_libraries_licences_are_sent_with_the_page(person, server):
    notices = person("Ann").context.request.get(f"{server.url}licences.txt").text()
    assert re.findall(r"^(\S+) [\d.]+$", notices, re.MULTILINE) == ["lean-qr", "preact"]
    assert notices.count("Permission is hereby granted") == 2
