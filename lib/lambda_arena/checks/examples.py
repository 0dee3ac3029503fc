"""Small examples of how the model answer behaves, and the first on which other code differs.

An example is a few lines at the prompt. It explains a mistake, and decides no mark.
"""

import json
import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lambda_arena.checks import verdicts
from lambda_arena.checks.showing import show
from lambda_arena.checks.values import plain
from lambda_arena.guard.clock import EndlessLoop
from lambda_arena.guard.outputs import describe
from lambda_arena.guard.patching import seeded_random
from lambda_arena.guard.supervision import supervised
from lambda_arena.text import Text

# `arena build` writes this into a handout, if the course hands its examples out.
EXAMPLES_FILE = "checks/examples.json"
# Beside a source notebook. Its `EXAMPLES` maps each target to a function of a `Random`.
GENERATORS_FILE = "arena_examples.py"
SECONDS_TO_RECORD = 5

Line = tuple[str, str | None, str]
"""Its code and, if its value counts, that value as `plain` text and as it is shown."""

Example = list[Line]


class Difference(NamedTuple):
    """An example as far as the line on which the student's code gave something else."""

    lines: Example
    yours: str  # the value as it is shown, or the error; empty if the code never finished

    @property
    def session(self) -> str:
        """The example as a doctest that the model answer passes."""
        rows = []
        for code, text, shown in self.lines:
            rows += [f">>> {code.removesuffix(';')}", *([] if text in (None, "None") else [shown])]
        return "\n".join(rows)

    @property
    def outcome(self) -> Text:
        """What the student's code did on the last line, in words."""
        if not self.yours:
            return verdicts.NEVER_ENDS
        is_none = self.lines[-1][1] == "None"  # the prompt shows nothing for it
        words = verdicts.GAVE_FOR_NONE if is_none else verdicts.GAVE
        return words.format(yours=self.yours)


def recorded(examples: Iterable[list[str]], namespace: dict[str, Any]) -> list[Example]:
    """Run each example's lines on the model answer, and note their values."""
    records = []
    with supervised(namespace, seconds=SECONDS_TO_RECORD):
        for lines in examples:
            with undone(namespace):
                records.append([_run_line(code, namespace) for code in lines])
    return records


def first_difference(examples: Iterable[Example], namespace: dict[str, Any]) -> Difference | None:
    """Try the examples in order on the student's code. Code that is not written yet has none."""
    with seeded_random(0):  # once for all, as saving its state costs more than most examples
        for example in examples:
            random.seed(0)
            with _variables_restored(namespace), supervised(namespace):
                if difference := _difference_on(example, namespace):
                    return difference
    return None


def _difference_on(example: Example, namespace: dict[str, Any]) -> Difference | None:
    for number, (code, wanted, _) in enumerate(example, 1):
        try:
            _, text, shown = _run_line(code, namespace)
        except KeyboardInterrupt:
            raise
        except NotImplementedError:
            break
        except (EndlessLoop, MemoryError):
            return Difference(example[:number], "")
        except BaseException as error:
            return Difference(example[:number], describe(error)[:200])
        if text != wanted:
            return Difference(example[:number], shown)
    return None


@cache
def handed_out() -> dict[str, list[Example]]:
    """The examples that came with this handout, by target. Most courses hand out none."""
    path = Path(__file__).parents[1] / EXAMPLES_FILE
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _run_line(code: str, namespace: dict[str, Any]) -> Line:
    compiled, has_value = _compiled(code)
    value = eval(compiled, namespace)
    return (code, plain(value).text, show(value)) if has_value else (code, None, "")


@cache
def _compiled(code: str) -> tuple[Any, bool]:
    """As in a notebook, a `;` at the end of a line sets its value aside."""
    try:
        return compile(code, "<example>", "eval"), True
    except SyntaxError:
        return compile(code, "<example>", "exec"), False


@contextmanager
def undone(namespace: dict[str, Any]) -> Iterator[None]:
    """Make chance repeatable, and put the notebook's variables back afterwards."""
    with _variables_restored(namespace), seeded_random(0):
        yield


@contextmanager
def _variables_restored(namespace: dict[str, Any]) -> Iterator[None]:
    before = namespace.copy()
    try:
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)
