"""From all that one student sent, choose the files to grade."""

from dataclasses import dataclass, field
from functools import partial

from arena_grader.course import LATE_MARK, TIME_FILE, TRAVELLING
from arena_grader.course.languages.returning import as_bilingual
from arena_grader.formats.archives import LITTER, STUDENT_BYTES, Item, Unusable, with_zips_opened
from arena_grader.formats.files import Files
from arena_grader.formats.times import as_timestamp
from arena_grader.lms.adapter import Attempt
from lambda_arena.marking.finding import find_work, may_be_work
from lambda_arena.marking.reading import Unreadable, Work, parse_work
from lambda_arena.marking.template import Template

EARLIER = "an earlier attempt: a later one was taken"


@dataclass
class Choice:
    order: str
    files: Files = field(default_factory=dict)
    left: list[Item] = field(default_factory=list)  # each with its refusal
    warnings: list[str] = field(default_factory=list)


def choose(
    templates: list[Template], attempts: list[Attempt], one_file_each: bool, system: str = "The LMS"
) -> Choice:
    """`one_file_each` is for an LMS in which one upload's files come as separate attempts."""
    for attempt in attempts:
        attempt.items = list(with_zips_opened(attempt.items))
    *earlier, latest = sorted(attempts, key=lambda attempt: (_holds_code(attempt), attempt.order))
    choice, items = Choice(latest.order), list(latest.items)
    for attempt in reversed(earlier):
        for item in attempt.items:
            taken = {each.parts for each in items}
            is_rival = item.is_notebook and len(templates) == 1 and _has_work(templates[0], items)
            if one_file_each and item.parts not in taken and not is_rival:
                items.append(item)
            else:
                reason = (
                    EARLIER
                    if attempt.order < latest.order
                    else "a later attempt, but it holds no code"
                )
                choice.left.append(item.refused(item.refusal or reason))

    usable = _readable(items, choice)
    homes, renamed = set(), {}
    for template in templates:
        others = {f"{other.name}.ipynb" for other in templates if other is not template}
        try:
            found = find_work(
                template,
                [n for n in usable if n.rpartition("/")[2] not in others],
                partial(_read, template, usable),
            )
        except Unreadable as unreadable:
            choice.warnings.append(unreadable.cause.en)
            continue
        homes.add(found.name.rpartition("/")[0])
        choice.warnings += [trouble.en for trouble in found.troubles]
        if not found.work.is_script and not found.troubles:
            renamed[found.name] = f"{template.name}.ipynb"  # where stock nbgrader looks

    # Where there is doubt, everything goes in, so that the grader can say what is wrong.
    home = homes.pop() if len(homes) == 1 and not choice.warnings else ""
    for name, (item, content) in sorted(usable.items(), key=lambda entry: entry[0] not in renamed):
        path = renamed.get(name) or name.removeprefix(f"{home}/")
        if home and not name.startswith(f"{home}/"):
            choice.left.append(item.refused("it is not beside this problem's work"))
        elif path in (*TRAVELLING, LATE_MARK):
            choice.left.append(item.refused("only the LMS or git can say when work was handed in"))
        elif any(
            f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/")
            for other in choice.files
        ):
            choice.left.append(item.refused("another file was taken under this name"))
        else:
            choice.files[path] = content
    if not choice.files:  # it will show as ungradable, not as missing
        reasons = [
            f"{item.origin}: {item.refusal}\n" for item in choice.left if item.refusal != LITTER
        ]
        choice.files["nothing_usable.txt"] = "".join(reasons).encode()
    if latest.time:
        choice.files[TIME_FILE] = as_timestamp(latest.time)
    if latest.late:
        choice.files[LATE_MARK] = f"{system} marked this submission as late.\n".encode()
    return choice


def _read(template: Template, usable: dict[str, tuple[Item, bytes]], name: str) -> Work:
    return as_bilingual(template, parse_work(usable[name][1], name))


def _holds_code(attempt: Attempt) -> bool:
    items = [item for item in attempt.items if item.refusal != LITTER]
    return any(item.may_be_work or item.parts[-1].lower().endswith(".zip") for item in items)


def _has_work(template: Template, items: list[Item]) -> bool:
    """Whether these hold this problem's notebook, even a broken one."""
    return any(item.is_notebook and _may_be_for(template, item) for item in items)


def _may_be_for(template: Template, item: Item) -> bool:
    try:
        work = as_bilingual(template, parse_work(item.read(), ""))
    except (Unreadable, Unusable):
        return True
    return template.recognises(work) and not template.is_untouched(work)


def _readable(items: list[Item], choice: Choice) -> dict[str, tuple[Item, bytes]]:
    usable, room = {}, STUDENT_BYTES
    for item in sorted(items, key=lambda item: (not may_be_work(item.parts[-1]), item.size)):
        name = "/".join(item.parts)
        try:
            if item.refusal or item.size > room or name in usable:
                raise Unusable(
                    item.refusal
                    or (
                        "its name is there twice"
                        if name in usable
                        else "this student's files are too large"
                    )
                )
            usable[name] = (item, item.read())
            room -= item.size
        except Unusable as reason:
            choice.left.append(item.refused(str(reason)))
    return usable
