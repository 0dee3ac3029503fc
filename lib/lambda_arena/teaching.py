"""Tables, traces and the stepper, for lectures. None shows the source of the answers."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from types import FrameType

from lambda_arena.diagnosis.stepper import Stepper
from lambda_arena.diagnosis.steps import Recorder, Step, is_given_method
from lambda_arena.model_answer import ModelAnswer as ModelAnswer
from lambda_arena.text.labels import LABELS


class Table:
    """A table for a notebook. The cells at `marked`, as (row, column), are highlighted."""

    def __init__(
        self,
        heading: Sequence[object],
        rows: Sequence[Sequence[object]],
        marked: Sequence[tuple[int, int]] = (),
    ) -> None:
        self._heading = [str(cell) for cell in heading]
        self._rows = [[str(cell) for cell in row] for row in rows]
        self._marked = set(marked)

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in [self._heading, *self._rows])

    def _repr_html_(self) -> str:
        def cell(text: str, lit: bool = False, tag: str = "td") -> str:
            style = "text-align:left"
            if lit:
                style += ";background:#f0e442;color:#000;font-weight:700"
            return f'<{tag} style="{style}">{escape(text)}</{tag}>'

        rows = ["".join(cell(text, tag="th") for text in self._heading)]
        rows += [
            "".join(cell(text, (y, x) in self._marked) for x, text in enumerate(row))
            for y, row in enumerate(self._rows)
        ]
        return (
            f'<table style="margin-left:0;font-size:1em"><tr>{"</tr><tr>".join(rows)}</tr></table>'
        )


class Watch:
    """Call it to get a table of some objects' attributes, with recent changes highlighted."""

    def __init__(self, **objects: object) -> None:
        self._objects = objects
        self._seen: dict[tuple[str, str], str] = {}

    def __call__(self) -> Table:
        now = {
            (label, attribute): _shown(value)
            for label, watched in self._objects.items()
            for attribute, value in vars(watched).items()
        }
        before, self._seen = self._seen or now, now
        attributes = list(dict.fromkeys(attribute for _, attribute in now))
        rows, marked = [], []
        for y, attribute in enumerate(attributes):
            rows.append([attribute])
            for x, label in enumerate(self._objects, 1):
                old, new = before.get((label, attribute), ""), now.get((label, attribute), "")
                rows[y].append(new if old == new else f"{old} → {new}")
                if old != new:
                    marked.append((y, x))
        return Table(["", *self._objects], rows, marked)


def _shown(value: object) -> str:
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list) else repr(value)


class steps:  # in lower case, as it reads like a function: `with steps():`
    """Show a stepper for the block: its lines, the variables, and which objects are shared.

    The notebook's own functions are followed line by line. Of the library's classes it shows only
    whose method runs and what comes back.
    """

    def __enter__(self) -> None:
        block = sys._getframe(1)
        self._recorder = Recorder(lambda frame: frame.f_globals is block.f_globals, is_given_method)
        self._recorder.follow(block)
        self._recorder.__enter__()

    def __exit__(self, *_: object) -> None:
        self._recorder.__exit__()
        from IPython.display import display

        display(Stepper(self._recorder))


@contextmanager
def trace() -> Iterator[None]:
    """Print each method call in the block: whose version ran, on what, and what came back."""
    recorder = Recorder(lambda _: False, _is_public_method, most_calls=None)
    try:
        with recorder:
            yield
    finally:
        lines = [line for call in recorder.calls for line in _call_tree(call)]
        print("\n".join([*lines, *LABELS.steps_cut.shown() * recorder.is_cut]))


def _is_public_method(frame: FrameType) -> bool:
    return frame.f_code.co_varnames[:1] == ("self",) and not frame.f_code.co_name.startswith("_")


def _call_tree(call: list[Step]) -> list[str]:
    lines: list[str] = []
    line_at_depth: dict[int, int] = {}
    for step in call:
        if step.event in ("call", "super"):
            me = step.scopes[-1].variables["self"]
            others = (str(getattr(each, "name", each)) for each in step.detail)
            arguments = ", ".join([f"self=<{getattr(me, 'kind', me)}>", *others])
            line_at_depth[step.depth] = len(lines)
            lines.append(f"{'│   ' * (step.depth - 1)}{step.code.co_qualname}({arguments})")
        elif step.event == "return":
            lines[line_at_depth[step.depth]] += f" → {step.detail[0]!r}"
    return lines
