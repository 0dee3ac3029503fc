"""The stepper: a recorded run as HTML, to go through forwards and backwards.

Every step is in the page already, so a click needs no kernel, and works in an exported lecture too.
"""

import json
import linecache
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import accumulate
from pathlib import Path
from textwrap import dedent

from lambda_arena.diagnosis.snapshots import Ref, Value, Values
from lambda_arena.diagnosis.source import Place
from lambda_arena.diagnosis.steps import Recorder, Step
from lambda_arena.guard.outputs import describe
from lambda_arena.text import Text, as_html
from lambda_arena.text.labels import label

SHOWN_LINES = 14
COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00")

_SAYING = {
    "call": "step_call",
    "super": "step_super",
    "return": "step_return",
    "exception": "step_exception",
}
_HERE = Path(__file__)
# To JupyterLab these keys are commands. Here they belong to the slider and the buttons.
_KEEP_KEYS = "/Arrow|Home|End|Enter/.test(event.key) && !event.shiftKey && event.stopPropagation()"


class Stepper:
    """Shows a recording. It opens on the start of the last call, which is the one in question."""

    def __init__(self, recorder: Recorder) -> None:
        calls = [call for call in recorder.calls if call]
        self.steps = [step for call in calls for step in call]
        self.is_cut = recorder.is_cut
        self._starts = list(accumulate(map(len, calls[:-1]), initial=0))
        self._numbers: dict[Ref, int] = {}

    def __bool__(self) -> bool:
        return bool(self.steps)

    def __repr__(self) -> str:
        return str(label("steps_in_text", count=len(self.steps)))

    def folded(self, is_open: bool = False) -> str:
        """The stepper behind a title, or nothing if no line ran."""
        title = f"<summary style='cursor:pointer'><b>{label('step_through')}</b></summary>"
        return f"<details{' open' * is_open}>{title}{self._repr_html_()}</details>" if self else ""

    def _repr_html_(self) -> str:
        if not self:
            return ""
        # Most of a step is as in the one before, so each piece of HTML is sent once.
        pieces: dict[str, int] = {}
        pages = [list(self._page(number)) for number in range(len(self.steps))]
        indexes = [[pieces.setdefault(piece, len(pieces)) for piece in page] for page in pages]
        data = json.dumps([list(pieces), indexes], ensure_ascii=False, separators=(",", ":"))
        style, script = (_HERE.with_suffix(kind).read_text("utf-8") for kind in (".css", ".js"))
        first, total = self._starts[-1] + 1, len(pages)
        buttons = _button("Down", f"◀ {label('step_back')}") + _button(
            "Up", f"{label('step_on')} ▶"
        )
        cut = f"<p class=la-cut>{_lines(label('steps_cut'))}</p>" * self.is_cut
        # Where Jupyter does not trust a saved output, it takes out the style and the script.
        return (
            f"<style>{style}</style><div class='la-steps tex2jax_ignore mathjax_ignore'>"
            f"<p class=la-dead>{_lines(label('steps_dead'))}</p><div style='display:none'>"
            f'<div class=la-bar onkeydown="{escape(_KEEP_KEYS)}">'
            f"{buttons}"
            f'<input type=range min=1 max={total} value={first} aria-label="{label("step_through")}"'
            f' oninput="{escape(script)}" data-steps="{escape(data)}">'
            f"<span><output>{first}</output> / {total}</span></div>"
            f"<div class=la-page aria-live=polite>{''.join(pages[first - 1])}</div>"
            f"{cut}</div></div>"
        )

    def _page(self, number: int) -> Iterator[str]:
        step = self.steps[number]
        # What changed between two calls is the caller's doing, and would look like the method's.
        before = step if number in self._starts else self.steps[number - 1]
        yield f"<p class=la-said>{self._sentence(step)}</p><div class=la-code>"
        yield from _listing(step.place) if step.place else ()
        yield "</div><div class=la-state>"
        earlier = {scope.serial: scope.variables for scope in before.scopes}
        for scope in step.scopes:
            title = escape(scope.title or str(label("globals")))
            running = " la-running" * (scope is step.scopes[-1])
            yield f"<div class='la-scope{running}'><b>{title}</b> "
            yield from self._values(scope.variables, earlier.get(scope.serial))
            yield "</div>"
        names = _names_of_objects(step)
        for ref in sorted(step.objects, key=self._number):  # so that each keeps its place
            parts = step.objects[ref]
            yield f"<div class=la-object>{self._value(ref)} "
            yield from self._values(parts, before.objects.get(ref))
            if not parts:
                yield f"<i>{label('empty')}</i>"
            if len(names[ref]) > 1:
                shared = ", ".join(f"<code>{escape(name)}</code>" for name in names[ref][:4])
                yield f"<div class=la-shared>{label('shared')} {shared}</div> "
            yield "</div>"
        yield "</div>"

    def _sentence(self, step: Step) -> str:
        name = step.code.co_qualname
        if step.event == "line":
            is_back_at_with = step is self.steps[-1] and step.depth == 1 and not self.is_cut
            line = step.place.number if step.place else 0
            return _lines(label("step_end") if is_back_at_with else label("step_line", number=line))
        words = _lines(label(_SAYING[step.event], name=name, value="\0"))
        if step.event == "return":
            return words.replace("\0", self._value(step.detail[1]))
        if step.event == "exception":
            return words.replace("\0", self._value(describe(step.detail)[:200]))
        return words

    def _values(self, values: Values, earlier: Values | None) -> Iterator[str]:
        for name, value in values.items():
            old = value if earlier is None else earlier.get(name)
            named = f"<code>{escape(name)} = </code>" if name else ""
            was = f"<s>{self._value(old)}</s> " if old not in (value, None) else ""
            yield f"<span{' class=la-new' * (old != value)}>{named}{was}{self._value(value)}</span> "

    def _number(self, ref: Ref) -> int:
        return self._numbers.setdefault(ref, len(self._numbers))

    def _value(self, value: Value) -> str:
        if isinstance(value, str):
            return f"<code>{escape(value)}</code>"
        number = self._number(value)
        colour = COLOURS[number % len(COLOURS)]
        return (
            f"<code class=la-ref style='--hue:{colour}'>{escape(value.kind)} #{number + 1}</code>"
        )


def _lines(words: Text) -> str:
    return " ".join(f"<span>{as_html(each)}</span>" for each in words.shown())


def _button(direction: str, words: str) -> str:
    move = f"const s = this.parentNode.querySelector('input'); s.step{direction}(); s.oninput()"
    return f'<button type=button onclick="{move}">{words}</button>'


def _listing(place: Place) -> Iterator[str]:
    """The lines of the function around this one, which is lit."""
    numbers = [number for _, _, number in place.code.co_lines() if number]
    first = max(min(numbers), min(place.number - SHOWN_LINES // 2, max(numbers) - SHOWN_LINES + 1))
    lines = linecache.getlines(place.code.co_filename)[first - 1 : max(numbers)][:SHOWN_LINES]
    for number, line in enumerate(dedent("".join(lines)).rstrip().split("\n"), first):
        lit = " class=la-lit" * (number == place.number)
        yield f"<div{lit}><i>{number}</i><code>{escape(line)}</code></div>"


def _names_of_objects(step: Step) -> dict[Value, list[str]]:
    """The different ways to reach each object, such as `self.buffs` and `remaining`."""
    names: dict[Value, list[str]] = defaultdict(list)
    for scope in reversed(step.scopes):
        for name, value in scope.variables.items():
            if name not in names[value]:
                names[value].append(name)
    for ref, parts in step.objects.items():
        for name, value in parts.items() if names[ref] else ():
            own = name if name.startswith("[") else f".{name}"
            path = name if "." in name and own != name else names[ref][0] + own
            if path not in names[value]:
                names[value].append(path)
    return names
