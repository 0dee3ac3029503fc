"""Tables and traces for lectures, which show what code does without showing its source."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from types import FrameType

from lambda_arena.guard.patching import profiled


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


@contextmanager
def trace() -> Iterator[None]:
    """Print each method call in the block: whose version ran, on what, and what came back."""
    lines: list[str] = []
    open_calls: list[tuple[FrameType, int]] = []

    def follow(frame: FrameType, event: str, result: object) -> None:
        code = frame.f_code
        if (
            event == "call"
            and code.co_varnames[:1] == ("self",)
            and not code.co_name.startswith(("_", "<"))
        ):
            me, *others = (frame.f_locals[name] for name in code.co_varnames[: code.co_argcount])
            arguments = [
                f"self=<{type(me).__name__}>",
                *(str(getattr(each, "name", each)) for each in others),
            ]
            lines.append(f"{'│   ' * len(open_calls)}{code.co_qualname}({', '.join(arguments)})")
            open_calls.append((frame, len(lines) - 1))
        elif event == "return" and open_calls and open_calls[-1][0] is frame:
            lines[open_calls.pop()[1]] += f" → {result!r}"

    try:
        with profiled(follow):
            yield
    finally:
        print("\n".join(lines))
