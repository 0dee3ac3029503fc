"""`arena build --accept`: write the model answer's values into the checks that expect others."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import asttokens

from arena_grader.authoring.building.contradictions import refuse_contradictions
from arena_grader.authoring.building.failed_checks import FailedCheck, failed_checks
from arena_grader.authoring.building.gaps import span_of, with_gaps_marked
from arena_grader.authoring.building.handout import make_handout, model_files, model_template
from arena_grader.course import Course
from arena_grader.course.edits import keep_copies
from arena_grader.course.rewriting import difference, with_sources
from arena_grader.formats.files import write_file
from arena_grader.sandbox.runner import Runner
from lambda_arena.engine import cells_from


@dataclass
class Accepted:
    """What changed in one notebook."""

    path: Path
    difference: list[str]
    copies: Path  # the folder that keeps the notebook as it was


def accept(course: Course, only: str | None = None) -> list[Accepted]:
    """Rewrite the source notebooks' expected values, and return those that changed."""
    done = []
    with course.lock():
        for assignment in course.assignments(only):
            for path, content in with_models_values(course, assignment).items():
                lines = difference(path.read_bytes(), content)
                done.append(Accepted(path, lines, keep_copies(course, [path])))
                write_file(path, content)
    return done


def with_models_values(course: Course, assignment: str) -> dict[Path, bytes]:
    """The new content of each of a problem's notebooks in which an expected value changes."""
    handout, changed = make_handout(course, assignment, "both"), {}
    refuse_contradictions(course.root, assignment, [cell.source for cell in handout.source_cells])
    with Runner(course, handout.library, []) as runner:
        session = partial(runner.session, model_files(course, handout))
        for name in handout.sources:
            template, path = (
                model_template(course, handout, name),
                course.source / assignment / name,
            )
            content = path.read_bytes()
            # As they stand in the file, without the heading that the build gives each.
            written = {c.grade_id: c.source for c in cells_from(json.loads(content)["cells"])}
            sources = {slot: written[slot.name] for slot in template.tests}
            for slot, source in sources.items():
                slot.cell.source = with_gaps_marked(source)
            failures = failed_checks(template, runner.limits, session)
            filled = {
                was: _filled(slot.cell.source, own)
                for slot, was in sources.items()
                if (own := [each for each in failures if each.cell == slot.name and each.literal])
            }
            if (new := with_sources(content, partial(_looked_up, filled))) != content:
                changed[path] = new
    return changed


def _looked_up(new_sources: dict[str, str], source: str) -> str:
    return new_sources.get(source, source)


def _filled(source: str, failures: list[FailedCheck]) -> str:
    spans = {span_of(source, each.written): each.literal for each in failures if each.written}
    edits = [(*span, literal) for span, literal in spans.items() if span]
    return str(asttokens.util.replace(source, edits))
