"""Make the handouts, prove them, and register the assignments."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbgrader.utils import compute_checksum, is_solution

from arena_grader.api.building.handout import Handout, make_handout
from arena_grader.api.building.leaks import library_functions, refuse_leaks
from arena_grader.api.building.proof import prove_marks
from arena_grader.course import LIBRARY, ArenaError, Course, regions, stock
from arena_grader.formats.files import read_files, write_file, write_files, zip_bytes
from arena_grader.gradebook.creating import create_gradebook


@dataclass
class Built:
    assignment: str
    archive: Path
    strays: list[str]  # files in its release folder that are not in the archive
    only_after: list[str]  # the assignments whose answers it ships
    forgeable: list[str]  # cells without a sealed comparison
    unsplit: list[str] = field(default_factory=list)  # cells that still hold the other language


def build(course: Course, only: str | None = None, force: bool = False) -> list[Built]:
    """Write nothing unless every handout passes. `force` overwrites edits made in release/."""
    unsealed, built = {}, []
    with course.lock():
        # Grading knows only the bilingual handout, so the course's language can change no grade.
        bilingual = {name: make_handout(course, name, "both") for name in course.assignments(only)}
        handouts = [
            whole if course.language == "both" else make_handout(course, name)
            for name, whole in bilingual.items()
        ]
        for handout, whole in zip(handouts, bilingual.values(), strict=True):
            refuse_leaks(course, whole.assignment, whole.source_cells, whole.files)
            unsealed[handout.assignment] = prove_marks(course, whole)
            if not force:
                _refuse_to_overwrite_work(course, handout)
        create_gradebook(course.gradebook)
        (course.root / "exchange").mkdir(exist_ok=True)
        for handout in handouts:
            with tempfile.TemporaryDirectory() as unused:
                stock.generate(course, handout.assignment, Path(unused), register=True)
            # nbgrader carries a copy beside the source into releases and graded folders.
            staged = course.source / handout.assignment / LIBRARY
            write_files(staged, bilingual[handout.assignment].library, prune=True)
            built.append(_publish(course, handout, unsealed[handout.assignment]))
    return built


def check_release(course: Course, only: str | None = None) -> None:
    """Fail if release/ is not what a build would write. The staged library is not kept in git."""
    for assignment in course.assignments(only):
        released = read_files(course.release / assignment, skip=LIBRARY)
        for name, content in make_handout(course, assignment).files.items():
            if not name.startswith(f"{LIBRARY}/") and released.get(name) != content:
                raise ArenaError(f"release/{assignment}/{name} is out of date: run `arena build`")


def _publish(course: Course, handout: Handout, forgeable: list[str]) -> Built:
    assignment = handout.assignment
    write_files(course.release / assignment / LIBRARY, handout.library, prune=True)
    write_files(course.release / assignment, handout.files)
    digests = {name: _digest(handout.files[name]) for name in handout.sources}
    write_file(_record(course, assignment), json.dumps(digests).encode())
    archive = course.release / f"{assignment}.zip"
    write_file(archive, zip_bytes({f"{assignment}/{n}": data for n, data in handout.files.items()}))
    strays = sorted(read_files(course.release / assignment).keys() - handout.files.keys())
    only_after = list(_answers_shipped(course, handout))
    return Built(assignment, archive, strays, only_after, forgeable, handout.unsplit)


def _record(course: Course, assignment: str) -> Path:
    return course.private / "built" / f"{assignment}.json"


def _digest(notebook: bytes) -> str:
    sources = ["".join(cell["source"]).strip() for cell in json.loads(notebook)["cells"]]
    return hashlib.sha256("".join(sources).encode()).hexdigest()


def _refuse_to_overwrite_work(course: Course, handout: Handout) -> None:
    record = _record(course, handout.assignment)
    built = json.loads(record.read_text()) if record.exists() else {}
    for name in handout.sources:
        path = course.release / handout.assignment / name
        if path.exists() and _was_worked_in(
            path.read_bytes(), handout.files[name], built.get(name)
        ):
            raise ArenaError(f"{path} has been edited: move it away, or overwrite it with --force")


def _was_worked_in(present: bytes, fresh: bytes, last_built: str | None) -> bool:
    try:
        if last_built:
            return _digest(present) not in (last_built, _digest(fresh))
        cells = nbformat.reads(present.decode(), as_version=4).cells
    except (ValueError, KeyError):
        return True
    # No record, as in a fresh clone: nbgrader's checksums still show an answer.
    return any(
        is_solution(cell) and cell.metadata.nbgrader.get("checksum") != compute_checksum(cell)
        for cell in cells
    )


def _answers_shipped(course: Course, handout: Handout) -> Iterator[str]:
    shipped = library_functions(handout.files)
    for other in course.assignments():
        asked = {
            region.owner
            for path in (course.source / other).glob("*.ipynb")
            for cell in json.loads(path.read_bytes())["cells"]
            for region in regions.answers(course, "".join(cell["source"]))
        }
        if asked & shipped.keys():
            yield other
