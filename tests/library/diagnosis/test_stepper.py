"""What the stepper records and shows, for a lecturer's block."""

import html
import json
import re
import sys

import pytest

from helpers import run_cell
from lambda_arena.guard import clock
from lambda_arena.guard.supervision import supervised
from lambda_arena.teaching import steps

PETS = """
class Animal:
    tricks = []
    def sound(self):
        return "hm"
    def __repr__(self):
        raise SystemExit("never called")
class Cat(Animal):
    def sound(self):
        return super().sound() + "<meow>"
"""


@pytest.fixture
def shown(monkeypatch):
    steppers = []
    monkeypatch.setattr("IPython.display.display", steppers.append)
    return steppers


def run(block, given=PETS):
    code = "with steps():\n" + "".join(f"    {line}\n" for line in block.split("\n"))
    return run_cell(code, run_cell(given, {"__name__": "__main__", "steps": steps}))


def pages(stepper):
    """Each step's text, as the page's script puts it together."""
    data = re.search(r'data-steps="(.*?)"', stepper._repr_html_())[1]
    pieces, indexes = json.loads(html.unescape(data))
    whole = ("".join(pieces[index] for index in page) for page in indexes)
    return [" ".join(html.unescape(re.sub("<.*?>", "", page)).split()) for page in whole]


def test_shared_objects_and_changes(shown):
    run("a = [1]\nb = a\nc = list(a)\nb[0] = 2")
    first, *_, last = pages(*shown)
    assert first.startswith("Line 2 runs next.")
    assert last.startswith("That was the last line.")
    assert "a = list #1 b = list #1 c = list #2" in last
    assert "list #1 [0] = 1 2 one object: 同一个对象： a, b list #2 [0] = 1" in last


def test_whose_method_runs_after_super(shown):
    run("Cat().sound()")
    said = [page.partition("。")[0] for page in pages(*shown)]
    assert said[3].startswith("The parent's Animal.sound runs")
    assert said[6].startswith("Cat.sound returns 'hm<meow>'")
    assert "Animal.tricks = list #2" in pages(*shown)[1]
    assert "<meow>" not in html.unescape(shown[0]._repr_html_())


def test_the_source_of_the_answers_stays_out_of_sight(shown):
    run("Player('Ada').get_attack()", "from lambda_arena.reference.player_boss import Player")
    text = " ".join(pages(*shown))
    assert "The parent's Character.get_attack runs" in text
    assert "Character.get_attack returns 15" in text
    assert "def " not in text


def test_an_error_is_a_step_and_is_still_raised(shown):
    with pytest.raises(ZeroDivisionError):
        run("half(1)", "def half(n):\n    return n / 0")
    text = " ".join(pages(*shown))
    assert "This line raises ZeroDivisionError" in text
    assert "returns" not in text


def test_a_million_turns_are_cut_short_and_still_run(shown):
    before = sys.gettrace()
    assert run("for turn in range(1_000_000):\n    pass")["turn"] == 999_999
    assert len(pages(*shown)) <= 300
    assert "Cut short" in shown[0]._repr_html_()
    assert sys.gettrace() is before


@pytest.mark.parametrize("has_timer", {False, clock.HAS_TIMER})
@pytest.mark.parametrize("loop", ["while True: pass", "while True:\n        n = 1"])
def test_the_time_guard_still_stops_a_loop(shown, monkeypatch, has_timer, loop):
    monkeypatch.setattr(clock, "HAS_TIMER", has_timer)
    monkeypatch.setattr(clock.allowance, "stopped", set())
    with pytest.raises(clock.EndlessLoop), supervised({}, seconds=0.1):
        run("spin()", f"def spin():\n    {loop}")
