"""Put new numbers into the text of a course's files, in memory."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.course.catalogue import catalogue_path
from arena_grader.course.phrases import Wording, plainly
from arena_grader.course.rewriting import sources_of, with_sources, without_outputs
from arena_grader.course.rules import (
    Numbers,
    how_to_get_rules,
    numbers_for,
    read_rules,
    with_derived,
    worked_out,
)
from arena_grader.formats.files import list_files
from lambda_arena.text.setting import rules_path

TEXT_FILES = (".ipynb", ".py", ".toml", ".md")  # of those in source/<id>/: data stays as it is


class Rewording:
    """The files that new numbers change, once `add` has been called for each problem."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self.files: dict[Path, bytes] = {}
        self.not_found: list[str] = []  # phrases that a file other than the problem's has lost

    def add(self, assignment: str, numbers: Numbers) -> None:
        """Reword one problem's files. Raises ArenaError unless all its text can follow."""
        root, rules = self._course.root, read_rules(self._course.root, assignment)
        self._rules_file = rules_path(root, assignment).relative_to(root).as_posix()
        self._old = with_derived(rules, numbers_for(root, assignment))
        self._new = with_derived(rules, numbers)
        for condition, reason in rules.needs.items():
            if not worked_out(condition, self._new):
                raise ArenaError(Wording([reason], self._new).reads[reason])
        folder = self._course.source / assignment
        own = [p for p in list_files(folder, LIBRARY, True).values() if p.suffix in TEXT_FILES]
        for lost in self._lost(rules.phrases, own):
            raise ArenaError(
                f"{assignment} no longer says {lost!r}. If you changed its number by hand, change "
                f"it back. If you reworded or deleted it, do the same in {self._rules_file}"
            )
        places = dict.fromkeys([*own, catalogue_path(root, assignment)], rules.phrases)
        for name, phrases in rules.elsewhere.items():
            if (root / name).is_file():
                self.not_found += [f"{name}: {x!r}" for x in self._lost(phrases, [root / name])]
                places[root / name] = [*places.get(root / name, []), *phrases]
        for path, phrases in places.items():
            if path.is_file():
                self._reword(path, phrases)

    def _content(self, path: Path) -> bytes:
        return self.files.get(path) or path.read_bytes()

    def _lost(self, phrases: list[str], paths: list[Path]) -> Iterator[str]:
        """The phrases that should change but stand nowhere. One changed by hand already is fine."""
        texts = [text for path in paths for text in sources_of(self._content(path))]
        old, new = Wording(phrases, self._old), Wording(phrases, self._new)
        found = old.count(texts) + new.count(texts)
        return (old.reads[p] for p in phrases if old.reads[p] != new.reads[p] and not found[p])

    def _reword(self, path: Path, phrases: list[str]) -> None:
        old, new = Wording(phrases, self._old), Wording(phrases, self._new)
        before = self._content(path)
        after = with_sources(before, partial(old.reword, new))
        was, now = old.count(sources_of(before)), new.count(sources_of(after))
        if muddled := _muddled(was, now):
            raise ArenaError(
                f"{path.name} would say {new.reads[muddled]!r} in other places too, which the next "
                f"change could not tell apart: give the phrase {muddled!r} more words in "
                f"{self._rules_file}, or choose another number"
            )
        self.files[path] = without_outputs(after)  # they would show the old numbers


def _muddled(was: Counter[str], now: Counter[str]) -> str:
    return next((phrase for phrase, count in was.items() if now[phrase] != count), "")


def checked_numbers(course: Course, assignment: str, wanted: Mapping[str, object]) -> Numbers:
    """Those of the wanted values that are new, as numbers. Raises ArenaError for a senseless one."""
    rules, numbers = read_rules(course.root, assignment).rules, {}
    for name, typed in wanted.items():
        if not (rule := rules.get(name)):
            raise ArenaError(
                f"{assignment} has no rule {name!r}: {_advice(course, assignment, name)}"
            )
        try:
            value = float(str(typed).replace("−", "-"))
        except ValueError:
            value = float("nan")
        if must_be := rule.refusal(value):
            meaning = f" ({rule.means})" if rule.means else ""
            raise ArenaError(f"{name}{meaning} must be {must_be}, not {plainly(typed) or 'empty'}")
        if value != rule.value:
            numbers[name] = type(rule.value)(value)
    return numbers


def _advice(course: Course, assignment: str, name: str) -> str:
    rules = read_rules(course.root, assignment)
    for other in course.assignments():
        if name in read_rules(course.root, other).rules:
            return f"that is a rule of {other}"
    if not rules.rules:
        return f"it has none, but {how_to_get_rules(assignment)}"
    return f"it has {', '.join(rules.rules)}"
