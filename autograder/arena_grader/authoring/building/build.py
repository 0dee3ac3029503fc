"""Make the handouts, prove them, and register the assignments."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.authoring.building.build_record import BuildRecord
from arena_grader.authoring.building.contradictions import refuse_contradictions
from arena_grader.authoring.building.handout import Handout, make_handout
from arena_grader.authoring.building.leaks import library_functions
from arena_grader.authoring.building.trial import Trial, try_handout
from arena_grader.authoring.building.vetting import exact_floats
from arena_grader.course import LIBRARY, ArenaError, Course, regions
from arena_grader.course.edits import keep_copies
from arena_grader.course.hints import built_hints, own_hints
from arena_grader.formats.files import Files, read_files, write_file, write_files, zip_bytes
from arena_grader.gradebook.registering import register
from lambda_arena.engine import HIDDEN_FOLDER
from lambda_arena.text.mistakes import HINTS_SOURCE


@dataclass
class Built:
    """One assignment's handout, and what its author should know about it."""

    assignment: str
    archive: Path
    strays: list[str]  # files in its release folder that are not in the archive
    only_after: list[str]  # the assignments whose answers it ships
    forgeable: list[str]  # cells without a sealed comparison
    unsplit: list[str] = field(default_factory=list)  # cells that still hold the other language
    copies: Path | None = None  # the folder that keeps the edited files which it replaced
    borrows_hints: bool = False  # from the kit's problems, for want of its own
    exposes_hidden: bool = False  # stock nbgrader would hand out its hidden files
    exact_floats: list[str] = field(default_factory=list)  # cells that allow for no rounding
    warnings: list[str] = field(
        default_factory=list
    )  # what would stop a problem that uses our library


def build(course: Course, only: str | list[str] | None = None, force: bool = False) -> list[Built]:
    """Write nothing unless every handout passes. `force` overwrites edits to built files."""
    trials, edits, built = {}, {}, []
    names = only if isinstance(only, list) else course.assignments(only)
    with course.lock():
        # Grading knows only the bilingual handout, so the course's language can change no grade.
        bilingual = {name: make_handout(course, name, "both") for name in names}
        handouts = [
            whole if course.language == "both" else make_handout(course, name)
            for name, whole in bilingual.items()
        ]
        for handout, whole in zip(handouts, bilingual.values(), strict=True):
            cells = [cell.source for cell in whole.source_cells]
            refuse_contradictions(course.root, whole.assignment, cells)
            trials[handout.assignment] = try_handout(course, whole)
            edits[handout.assignment] = _edits(course, handout, whole, force)
        (course.root / "exchange").mkdir(exist_ok=True)
        for handout in handouts:
            register(course, handout.assignment)
            edited = edits[handout.assignment]
            copies = keep_copies(course, edited) if edited else None
            # nbgrader carries a copy beside the source into releases and graded folders.
            staged = course.source / handout.assignment / LIBRARY
            library = {} if handout.is_plain else bilingual[handout.assignment].library
            write_files(staged, library, prune=True)
            built.append(_publish(course, handout, trials[handout.assignment]))
            built[-1].copies = copies
    return built


def check_release(course: Course, only: str | None = None) -> None:
    """Fail if release/ is not what a build would write. The staged library is not kept in git."""
    for assignment in course.assignments(only):
        released = read_files(course.release / assignment, skip=LIBRARY)
        for name, content in make_handout(course, assignment).files.items():
            if not name.startswith(f"{LIBRARY}/") and released.get(name) != content:
                raise ArenaError(f"release/{assignment}/{name} is out of date: run `arena build`")


def _publish(course: Course, handout: Handout, trial: Trial) -> Built:
    assignment = handout.assignment
    written = BuildRecord(course, assignment)
    for path in written.leftovers(handout.files):
        path.unlink()
    write_files(course.release / assignment / LIBRARY, handout.library, prune=True)
    write_files(course.release / assignment, handout.files)
    written.record(handout.files)
    archive = course.release / f"{assignment}.zip"
    write_file(archive, zip_bytes({f"{assignment}/{n}": data for n, data in handout.files.items()}))
    strays = sorted(read_files(course.release / assignment).keys() - handout.files.keys())
    only_after = list(answers_shipped(course, handout.files))
    built = Built(assignment, archive, strays, only_after, trial.unsealed, handout.unsplit)
    built.warnings = trial.faults
    source = course.source / assignment
    built.borrows_hints = bool(built_hints(handout.library).keys() - own_hints(source).keys())
    is_taken_over = course.setting("GenerateAssignment", "exporter_class", None)
    built.exposes_hidden = (source / HIDDEN_FOLDER).is_dir() and not is_taken_over
    built.exact_floats = list(exact_floats(handout.source_cells))
    return built


def _edits(course: Course, handout: Handout, bilingual: Handout, force: bool) -> list[Path]:
    """The edited files that this build would replace. Work on a notebook or a hint needs `force`."""
    written = BuildRecord(course, handout.assignment)
    in_library = written.edits_to_library(bilingual.library)
    in_release = written.edits_to_release(handout.files)
    if in_library and not force:
        raise ArenaError(
            f"{in_library[0]} has been edited, but each build writes that folder anew: put your hints "
            f"in {course.source.name}/{handout.assignment}/{HINTS_SOURCE}, then build with --force"
        )
    for path in in_release:
        if path.name in handout.sources and not force:
            raise ArenaError(f"{path} has been edited: move it away, or overwrite it with --force")
    return in_library + in_release


def answers_shipped(course: Course, files: Files, cells: Iterable[str] = ()) -> Iterator[str]:
    """The assignments with an answer that the library among these files, or one of the cells, holds."""
    shipped = {*library_functions(files)}
    shipped |= {function for cell in cells for function, _ in regions.functions(cell)}
    for other in course.assignments():
        asked = {
            region.owner
            for path in (course.source / other).glob("*.ipynb")
            for cell in json.loads(path.read_bytes())["cells"]
            for region in regions.answers(course, "".join(cell["source"]))
        }
        if asked & shipped:
            yield other
