"""Every screen is accessible, fits, and can be touched. `make page-sweep` tries more sizes and languages."""

from functools import partial
from pathlib import Path

import pytest

from tests.page.people import LANGUAGES, SCREENSHOTS, SIZES
from tests.page.tour import club_tour, private_tour, tour
from tests.support.programs import need_program

HERE = Path(__file__).parent
AXE = HERE / "tools" / "node_modules" / "axe-core" / "axe.min.js"
NAMES = ("Oma Hildegard", "Mia", "Tom")
# As long as the page lets one type.
LONG_NAMES = ("Urgroßmutter Hildegardis", "W" * 24, "小" * 24)
RUN_AXE = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], rules: { "target-size": { enabled: true } } });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
}"""


def check_tour(person, walk, size, language, *, axe, screenshots=None, names=NAMES):
    need_program("npm")
    sharp = {"device_scale_factor": 1} if screenshots else {}
    people = [person(name, size=size, language=language, **sharp) for name in names]
    problems = []
    for screen, who in walk(*people):
        found = who.page.evaluate((HERE / "layout.js").read_text().strip().removesuffix(";"))
        if axe:
            if not who.page.evaluate("'axe' in window"):
                who.page.evaluate(AXE.read_text(encoding="utf-8"))
            found += who.page.evaluate(RUN_AXE)
        if screenshots:
            who.page.screenshot(path=screenshots / f"{screen}.png")
        problems += [f"{screen}: {problem}" for problem in found]
    assert not problems, "\n".join(problems)


@pytest.mark.timeout(600)
@pytest.mark.long
def test_every_screen_on_the_smallest_phone(person, server):
    check_tour(person, partial(tour, server.url), "small-phone", "de", axe=True, names=LONG_NAMES)


@pytest.mark.long
def test_a_private_server_s_screens_on_the_smallest_phone(person, start_server):
    check_tour(
        person, partial(private_tour, start_server("--private")), "small-phone", "de", axe=True, names=LONG_NAMES
    )


@pytest.mark.timeout(300)
@pytest.mark.long
def test_a_club_s_screens_on_the_smallest_phone(person, server):
    check_tour(person, partial(club_tour, server.url), "small-phone", "de", axe=True)


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("size", "language"),
    sorted(
        {
            *((size, each) for size in SIZES for each in ("en", "de", "ja")),
            *(("small-phone", each) for each in LANGUAGES),
        }
    ),
)
def test_every_screen(person, server, start_server, size, language):
    screenshots = SCREENSHOTS / f"{size}-{language}"
    private = start_server("--private")
    for walk in partial(tour, server.url), partial(club_tour, server.url), partial(private_tour, private):
        check_tour(person, walk, size, language, axe=language == "en", screenshots=screenshots)
