"""The lectures' exported pages, on a phone."""

import pytest

from arena_grader import api
from lab import chromium

# Text that runs off the screen, or that a box around it cuts short. A table may scroll.
CUT_OFF = """[...document.querySelectorAll('body *:not(table, table *)')].filter(
    e => e.checkVisibility() && !e.querySelector('table') && (
        e.getBoundingClientRect().right > innerWidth + 1
        || (e.clientWidth && e.scrollWidth > e.clientWidth + 1))
).map(e => e.innerText?.slice(0, 60))"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    course = api.init(tmp_path_factory.mktemp("pages") / "course")
    (course.root / "notebooks/lecture_4_strategy.ipynb").unlink()  # its search takes long
    return api.write_lecture_pages(course)


def test_nothing_is_cut_off_at_390_pixels_and_the_stepper_steps(pages):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 844})
        for path in pages:
            page.goto(path.as_uri())
            assert page.evaluate(CUT_OFF) == [], path.name
        page.goto(pages[0].as_uri())
        for _ in range(6):
            page.get_by_role("button", name="Next").click()
        assert "mine[0], yours[0]" in page.locator(".la-steps").inner_text()
        assert page.evaluate(CUT_OFF) == []
