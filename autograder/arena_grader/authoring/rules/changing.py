"""Change a problem's numbers: in its text, then in its checks' values, then in its handout."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.authoring.building.accepting import with_models_values
from arena_grader.authoring.building.build import Built, build
from arena_grader.authoring.rules.origins import Origins
from arena_grader.authoring.rules.review import Review, review
from arena_grader.authoring.rules.rewording import Rewording, checked_numbers
from arena_grader.course import ArenaError, Course
from arena_grader.course.edits import keep_contents
from arena_grader.course.rewriting import difference
from arena_grader.course.rules import Numbers, Rule, numbers_for, read_rules
from arena_grader.formats.files import write_file
from lambda_arena.text.setting import rules_path

_UNDONE = ". Nothing was changed."


@dataclass
class RulesChange:
    """What new numbers have changed, and what they do to each problem."""

    old: Numbers = field(default_factory=dict)
    new: Numbers = field(default_factory=dict)
    differences: dict[Path, list[str]] = field(default_factory=dict)
    not_found: list[str] = field(default_factory=list)  # phrases that a lecture has lost
    reviews: list[Review] = field(default_factory=list)
    built: list[Built] = field(default_factory=list)
    copies: Path | None = None  # of the files as they were, with changes.diff


def list_rules(course: Course, only: str | None = None) -> dict[str, dict[str, Rule]]:
    """Each problem's rules, by name."""
    return {name: read_rules(course.root, name).rules for name in course.assignments(only)}


def change_rules(
    course: Course, name: str, values: Mapping[str, object], force: bool = False
) -> RulesChange:
    """Give rules new values, and rebuild each problem that they reach. A failure changes nothing.

    `force` changes a problem that already has submissions.
    """
    course.assignments(name)
    if not (new := checked_numbers(course, name, values)):
        return RulesChange()
    old = {each: numbers_for(course.root, each) for each in reached_by(course, name)}
    for each in old:
        if (count := len(course.submitters(each))) and not force:
            raise ArenaError(
                f"{each} has {count} submission{'s' * (count > 1)}, which the new numbers would mark "
                f"wrong. For another group, make a variant: arena new ID --from {name} name=value. "
                "To change it all the same, add --force"
            )
    done = RulesChange({rule: old[name][rule] for rule in new}, new)
    with undone_on_failure() as files:
        with course.lock():
            done.not_found = renumber(course, {name: new}, files)
        done.reviews = [review(course, each, numbers) for each, numbers in old.items()]
        done.built = build(course, list(old))
    changed = {path: was for path, was in files.before.items() if was and path.suffix != ".json"}
    done.differences = {path: difference(was, path.read_bytes()) for path, was in changed.items()}
    done.copies = keep_contents(course, changed)
    lines = [line for path, own in done.differences.items() for line in (f"=== {path}", *own)]
    write_file(done.copies / "changes.diff", "\n".join([*lines, ""]).encode(errors="replace"))
    return done


def reached_by(course: Course, name: str) -> list[str]:
    """The problem, and those that use its numbers."""
    others = [each for each in course.assignments() if each != name]
    return [name, *(each for each in others if name in read_rules(course.root, each).uses)]


class Undoable:
    """Writes files, and remembers what each held first: None if it did not exist."""

    def __init__(self) -> None:
        self.before: dict[Path, bytes | None] = {}

    def write(self, files: Mapping[Path, bytes]) -> None:
        """Write those of the files that differ."""
        for path, content in files.items():
            if (present := path.read_bytes() if path.exists() else None) != content:
                self.before.setdefault(path, present)
                write_file(path, content)


@contextmanager
def undone_on_failure() -> Iterator[Undoable]:
    """Put back whatever the block has written, if it raises or is interrupted."""
    files = Undoable()
    try:
        yield files
    except BaseException as error:
        for path, content in files.before.items():
            if content is None:
                path.unlink(missing_ok=True)
            else:
                write_file(path, content)
        if isinstance(error, ArenaError):
            error.args = (str(error).removesuffix(_UNDONE).rstrip(".") + _UNDONE,)
        raise


def renumber(course: Course, changes: Mapping[str, Numbers], files: Undoable) -> list[str]:
    """Write each problem's new numbers into the sources. Returns the phrases that were not found."""
    changes = {name: new for name, new in changes.items() if new}
    reached = dict.fromkeys(each for name in changes for each in reached_by(course, name))
    text = Rewording(course)
    for name in reached:
        text.add(name, numbers_for(course.root, name, changes))
    for name, new in changes.items():
        path = rules_path(course.root, name)
        text.files[path] = _with_values(path.read_bytes(), new)
    files.write(text.files)
    for name in reached:
        files.write(with_models_values(course, name))
    origins = Origins(course)
    for path, before in files.before.items():
        if before:
            origins.note(before, path.read_bytes())
    files.write(origins.as_file())
    return text.not_found


def _with_values(rules_file: bytes, new: Numbers) -> bytes:
    import tomlkit  # only a change of numbers needs it

    document = tomlkit.parse(rules_file.decode("utf-8-sig"))
    rules = document["rules"]
    for name, value in new.items():
        if isinstance(rules[name], dict):
            rules[name]["value"] = value
        else:
            rules[name] = value
    return str(tomlkit.dumps(document)).encode()
