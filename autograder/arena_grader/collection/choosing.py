"""From all that one student sent, choose the files to grade."""

from dataclasses import dataclass, field
from functools import partial

from arena_grader.course import LATE_MARK, REFUSALS_FILE, TIME_FILE, TRAVELLING
from arena_grader.course.languages.bilingual import as_bilingual
from arena_grader.course.receipts import Arrivals, code_digest, stamps_in
from arena_grader.formats.archives import (
    FILE_BYTES,
    LITTER,
    MB,
    STUDENT_BYTES,
    Item,
    Unusable,
    with_zips_opened,
)
from arena_grader.formats.files import Files
from arena_grader.formats.names import portable
from arena_grader.formats.times import as_timestamp
from arena_grader.lms.adapter import Attempt
from lambda_arena.engine import (
    Slot,
    Template,
    Unreadable,
    Work,
    find_work,
    may_be_work,
    notes,
    parse_work,
)

EARLIER = "an earlier attempt: a later one was taken"

Usable = dict[str, tuple[Item, bytes]]


@dataclass
class Choice:
    """The files chosen from one sender's attempts, and the reasons for leaving the others."""

    order: str
    files: Files = field(default_factory=dict)
    left: list[Item] = field(default_factory=list)  # each with its refusal
    warnings: list[str] = field(default_factory=list)
    works: list[Work] = field(default_factory=list)  # what was found for this problem
    # For the receipt. `arrivals` are the earlier attempts with the same code.
    arrivals: Arrivals = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)
    modified: str = ""
    source: str = ""
    group: str = ""


def choose(
    templates: list[Template], attempts: list[Attempt], one_file_each: bool, system: str = "The LMS"
) -> Choice:
    """Choose the files to grade from the latest attempt that holds code.

    `one_file_each` is for an LMS in which one upload's files come as separate attempts.
    """
    modified = max((item.modified for each in attempts for item in each.items), default="")
    for attempt in attempts:
        attempt.items = list(with_zips_opened(attempt.items))
    *earlier, latest = sorted(attempts, key=lambda attempt: (_holds_code(attempt), attempt.order))
    choice, items = Choice(latest.order, modified=modified), list(latest.items)
    for attempt in reversed(earlier):
        later = list(items)
        for item in attempt.items:
            if one_file_each and not _is_superseded(templates, item, later):
                items.append(item)
            else:
                is_earlier = attempt.order < latest.order
                reason = EARLIER if is_earlier else "a later attempt, but it holds no code"
                choice.left.append(item.refused(item.refusal or reason))

    usable = _readable(items, choice.left)
    _arrange(choice, usable, *_find(templates, usable, choice))
    if not choice.addresses and (address := next((i.address for i in items if i.address), "")):
        choice.addresses = {template.name: address for template in templates}
    if not any(map(may_be_work, choice.files)):
        refused = [item for item in choice.left if item.refusal != LITTER]
        if not choice.files or any(item.may_hold_code for item in refused):
            # It will show as ungradable, not as missing.
            reasons = (f"{item.origin}: {item.refusal}\n" for item in refused)
            choice.files[REFUSALS_FILE] = "".join(reasons).encode(errors="replace")
    choice.files |= _stamps(latest, system)
    code = _code(usable) if any(each.time for each in earlier) else ""
    for attempt in earlier if code else []:
        if _code(_readable(attempt.items, [])) == code:
            choice.arrivals[attempt.order] = stamps_in(_stamps(attempt, system))
    return choice


def _find(templates: list[Template], usable: Usable, choice: Choice) -> tuple[str, dict[str, str]]:
    """The folder that holds the work, and the notebooks' right names."""
    homes, renamed, causes = set(), {}, {}
    for template in [each for each in templates if not each.asks_nothing] or templates:
        expected = f"{template.name}.ipynb"
        others = {f"{other.name}.ipynb" for other in templates if other is not template}
        names = [name for name in usable if name.rpartition("/")[2] not in others]
        try:
            found = find_work(template, names, partial(_read, template, usable))
        except Unreadable as unreadable:
            causes[expected] = unreadable.cause.en
            continue
        homes.add(found.name.rpartition("/")[0])
        choice.works.append(found.work)
        choice.warnings += [trouble.en for trouble in found.troubles]
        if address := usable[found.name][0].address:
            choice.addresses[template.name] = address
        if not found.work.is_script and not found.troubles:
            renamed[found.name] = expected  # where stock nbgrader looks
    is_refused = any(item.may_hold_code and item.refusal != LITTER for item in choice.left)
    is_doubtful = bool(choice.warnings)
    for expected, cause in causes.items():
        is_nothing = cause.startswith(notes.NOTHING.en.partition("{")[0])
        if choice.works and (is_nothing or cause.endswith(notes.OTHER_WORK.en.partition("}")[2])):
            cause = notes.ABSENT.format(name=expected).en
        else:
            is_doubtful = True
        if is_nothing and is_refused:
            cause = f"Nothing usable for {expected}: see what was not placed."
        choice.warnings.append(cause)
    # Where there is doubt, everything goes in, so that the grader can say what is wrong.
    return homes.pop() if len(homes) == 1 and not is_doubtful else "", renamed


def _arrange(choice: Choice, usable: Usable, home: str, renamed: dict[str, str]) -> None:
    for name, (item, content) in sorted(usable.items(), key=lambda entry: entry[0] not in renamed):
        parts = name.removeprefix(f"{home}/").split("/")
        path = renamed.get(name) or "/".join(map(portable, parts))
        if home and not name.startswith(f"{home}/"):
            choice.left.append(item.refused("it is not beside this problem's work"))
        elif path in (*TRAVELLING, LATE_MARK, REFUSALS_FILE):
            choice.left.append(item.refused("only the LMS or git can say when work was handed in"))
        elif any(
            f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/")
            for other in choice.files
        ):
            choice.left.append(item.refused("another file was taken under this name"))
        else:
            choice.files[path] = content


def _stamps(attempt: Attempt, system: str) -> Files:
    if attempt.time:
        return {TIME_FILE: as_timestamp(attempt.time)}
    mark = f"{system} marked this submission as late.\n"
    return {LATE_MARK: mark.encode()} if attempt.late else {}


def _code(usable: Usable) -> str:
    return code_digest({name: content for name, (_, content) in usable.items()})


def read_work(content: bytes, name: str) -> Work:
    """Parse a notebook or script, or raise `Unreadable` if it is too large or broken."""
    if len(content) > FILE_BYTES:
        raise Unreadable(notes.TOO_BIG.format(name=name, limit=FILE_BYTES // MB))
    return parse_work(content, name)


def _read(template: Template, usable: Usable, name: str) -> Work:
    return as_bilingual(template, read_work(usable[name][1], name))


def _holds_code(attempt: Attempt) -> bool:
    return any(item.may_hold_code for item in attempt.items if item.refusal != LITTER)


def _is_superseded(templates: list[Template], item: Item, later: list[Item]) -> bool:
    """Whether a later upload takes this file's place, rather than going with it."""
    if any(each.parts == item.parts for each in later):
        return True
    verdicts = []
    for template in templates if item.may_be_work else []:
        works = [(each, _work_for(template, each)) for each in later if each.may_be_work]
        # A notebook that is broken may be anyone's, so it counts only if there is one to hand in.
        has_notebook = any(
            each.is_notebook and (work.cells or len(templates) == 1) for each, work in works if work
        )
        own = _work_for(template, item)
        if item.is_notebook and has_notebook and (len(templates) == 1 or (own and own.cells)):
            verdicts.append(True)
        elif own and own.cells:
            scripts = [work for _, work in works if work and work.is_script]
            covered = set().union(*(_answered(template, work) for work in scripts))
            verdicts.append(bool(covered) and _answered(template, own) <= covered)
    return bool(verdicts) and all(verdicts)


def _work_for(template: Template, item: Item) -> Work | None:
    """Parse a file as this problem's work. None if it is other work or blank; empty if broken."""
    try:
        work = as_bilingual(template, read_work(item.read(), ""))
    except (Unreadable, Unusable):
        return Work([])
    return work if template.recognises(work) and not template.is_untouched(work) else None


def _answered(template: Template, work: Work) -> set[Slot]:
    return {
        slot
        for slot in template.answers
        for cell in work.cells
        if cell.source != slot.shown and slot.is_defined_in(cell.source)
    }


def _readable(items: list[Item], left: list[Item]) -> Usable:
    usable, room = {}, STUDENT_BYTES
    for item in sorted(items, key=lambda item: (not may_be_work(item.parts[-1]), item.size)):
        name = "/".join(item.parts)
        try:
            if item.refusal or name in usable:
                raise Unusable(item.refusal or "its name is there twice")
            if item.size > room:
                raise Unusable("this student's files are too large")
            usable[name] = (item, item.read())
            room -= item.size
        except Unusable as reason:
            left.append(item.refused(str(reason)))
    return usable
