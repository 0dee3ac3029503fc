"""Notice a download that is for another problem."""

from collections import Counter
from contextlib import suppress

from arena_grader.collection.choosing import Choice, read_work
from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import Database
from arena_grader.gradebook.assignment import load_assignment
from lambda_arena.engine import Template, Unreadable, Work, may_be_work

SAMPLE = 25  # submissions are enough to tell


def refuse_other_work(
    course: Course, db: Database, name: str, templates: list[Template], choices: list[Choice]
) -> None:
    """Raise `ArenaError` if most of these submissions are for another assignment.

    A few students may hand in the wrong file. If most have, the instructor chose the wrong
    download.
    """
    rivals = {}
    for other in set(course.assignments()) - {name}:
        with suppress(ArenaError):  # it may not be built
            rivals[other] = load_assignment(course, db, other).templates
    ours, theirs = 0, Counter[str]()
    for choice in choices:
        if works := choice.works or _works(choice):
            own = _likeness(templates, works) if choice.works else (0, 0.0)
            best, rival = max(((_likeness(rivals[r], works), r) for r in rivals), default=(own, ""))
            if best > own:
                theirs[rival] += 1
                choice.warnings.append(f"this looks like work for {rival}")
            elif choice.works:
                ours += 1
            else:
                theirs[""] += 1
    has_code = any(may_be_work(file) for choice in choices for file in choice.files)
    if theirs.total() > ours:
        rival = theirs.most_common(1)[0][0]
        kind = f"work for {rival}, not {name}" if rival else f"another problem's work, not {name}'s"
        evidence = f"{theirs.total()} of the {theirs.total() + ours} looked at"
    elif len(choices) > 2 and not has_code:
        kind, evidence = f"another assignment's download, not {name}'s", "it holds no code"
    else:
        return
    raise ArenaError(
        f"this looks like {kind} ({evidence}), so nothing was collected: --force takes it anyway"
    )


def _works(choice: Choice) -> list[Work]:
    """Parse all the code files. If one is broken, return none: it may be this problem's."""
    try:
        files = choice.files.items()
        return [read_work(content, name) for name, content in files if may_be_work(name)]
    except Unreadable:
        return []


def _likeness(templates: list[Template], works: list[Work]) -> tuple[int, float]:
    """Count the assignment's cells, cell ids and answers that the work has, and give their share.

    Problems may share ids, or build on one another, so recognising one is not enough.
    """
    templates = [each for each in templates if any(map(each.recognises, works))]
    cells = [cell for work in works for cell in work.cells]
    texts, labels = {cell.source.strip() for cell in cells}, {cell.grade_id for cell in cells}
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    signs = []
    for template in templates:
        signs += [slot.shown.strip() in texts for slot in template.slots if not slot.is_answer]
        signs += [slot.name in labels for slot in template.slots if slot.name]
        signs += [slot.is_attempted_in(code) for slot in template.answers]
    # A script bears so few that the share would only favour the shorter notebook.
    is_script = all(work.is_script for work in works)
    return sum(signs), sum(signs) / len(signs) if signs and not is_script else 0.0
