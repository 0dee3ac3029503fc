"""Turn a handout into a problem on the site: its notebooks, its other files and its deadline."""

import json
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from arena_grader.course import LIBRARY, Course
from arena_grader.formats.files import Files, zip_bytes
from arena_grader.formats.times import find_zone
from arena_grader.gradebook import connect, find_assignment
from arena_grader.gradebook.deadlines import own_deadline
from arena_grader.publish.site.runtime import sha256
from lambda_arena.engine import headings
from lambda_arena.handin.dependencies import imported
from lambda_arena.text import Text
from lambda_arena.text.bilingual import halves

KERNELSPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# A cell with this tag gives advice that is false in a browser, such as on the terminal.
DESKTOP_ONLY = "desktop-only"


@dataclass
class SiteNotebook:
    """One notebook of a problem, with the title and points that the front page lists."""

    path: str  # in the site's files
    title: Text
    points: float
    notebook: dict[str, Any]


@dataclass
class Problem:
    """One assignment, or one lecture, as the site publishes it."""

    id: str
    due: datetime | None  # in the course's zone
    pages: list[SiteNotebook]
    support: Files  # what its code finds beside it, the library included
    own_files: Files  # those of them that the instructor wrote, which a student may open

    @property
    def contents(self) -> Files:
        """The files that JupyterLite's file browser lists."""
        notebooks = {
            page.path: json.dumps(page.notebook, ensure_ascii=False) for page in self.pages
        }
        return {f"{self.id}/{name}": content for name, content in self.own_files.items()} | {
            path: text.encode() for path, text in notebooks.items()
        }

    @property
    def archive(self) -> bytes:
        """The zip that the kernel unpacks, for the notebook's code to import from."""
        return zip_bytes(self.support)

    @property
    def versions(self) -> dict[str, str]:
        """Each notebook's version by its path, from which the page notices a correction."""
        return {
            page.path: page.notebook["metadata"]["arena_site"]["version"] for page in self.pages
        }

    @property
    def code(self) -> list[str]:
        """The source of its code cells."""
        cells = [cell for page in self.pages for cell in page.notebook["cells"]]
        return [cell["source"] for cell in cells if cell["cell_type"] == "code"]

    def packages_needed(self) -> set[str]:
        """Return the modules it imports that are neither Python's own nor in the handout."""
        scripts = [each for name, each in self.own_files.items() if name.endswith(".py")]
        modules = imported(self.code + [each.decode("utf-8-sig", "replace") for each in scripts])
        beside = {name.partition("/")[0].removesuffix(".py") for name in self.support}
        return modules - sys.stdlib_module_names - beside


def problem_from(course: Course, assignment: str, handout: Files) -> Problem:
    """Make a problem from the files of an assignment's handout."""
    names = [name for name in sorted(handout) if name.endswith(".ipynb") and "/" not in name]
    support = {name: content for name, content in handout.items() if name not in names}
    # The guide, the starter script and the environment file are for a student's own Python.
    own_files = {
        name: content
        for name, content in support.items()
        if not name.startswith(f"{LIBRARY}/") and (course.source / assignment / name).exists()
    }
    pages = [site_notebook(assignment, name, json.loads(handout[name])) for name in names]
    return Problem(assignment, _deadline(course, assignment), pages, support, own_files)


def _deadline(course: Course, assignment: str) -> datetime | None:
    with connect(course) as db:
        due = find_assignment(db, assignment)["duedate"]
    zone = find_zone(course.setting("Arena", "timezone", None) or "UTC")
    return own_deadline(due, None).replace(tzinfo=UTC).astimezone(zone) if due else None


def site_notebook(assignment: str, name: str, notebook: dict[str, Any]) -> SiteNotebook:
    """Set the browser's kernel, and add the `arena_site` metadata that the plug-in reads."""
    cells = notebook["cells"] = [
        cell for cell in notebook["cells"] if DESKTOP_ONLY not in cell["metadata"].get("tags", [])
    ]
    _add_cell_ids(cells)
    # From these and the stubs, a later version tells the student's changes from the instructor's.
    given = {cell["id"]: fingerprint(cell["source"]) for cell in cells}
    notebook["nbformat_minor"] = max(notebook["nbformat_minor"], 5)
    notebook["metadata"]["arena_site"] = {
        "problem": assignment,
        "path": f"{assignment}/{name}",
        "version": sha256(json.dumps(cells).encode())[:16],
        "given": given,
        "stubs": {cell["id"]: cell["source"] for cell in cells if _label(cell).get("solution")},
        "kernelspec": notebook["metadata"].get("kernelspec"),
    }
    notebook["metadata"]["kernelspec"] = KERNELSPEC
    text = "\n".join(cell["source"] for cell in cells[:3] if cell["cell_type"] == "markdown")
    heading = [*headings(text), name.removesuffix(".ipynb")][0]
    title = halves(heading) or Text(heading, "")
    if name != f"{assignment}.ipynb":  # every assignment may have its own "problem1"
        title = Text(*(words and f"{assignment}: {words}" for words in title))
    points = sum(float(_label(cell).get("points", 0)) for cell in cells)
    return SiteNotebook(f"{assignment}/{name}", title, points, notebook)


def _label(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))


def _add_cell_ids(cells: list[dict[str, Any]]) -> None:
    """Give an id to each cell that has none. One made from its text outlasts other changes."""
    taken = {cell.get("id") for cell in cells}
    for cell in cells:
        cell["source"] = seed = "".join(cell["source"])
        seed = _label(cell).get("grade_id") or seed
        while "id" not in cell:
            seed = sha256(seed.encode())[:12]
            if seed not in taken:
                cell["id"] = seed
                taken.add(seed)


def fingerprint(text: str) -> int:
    """Hash the text with FNV-1a, as browser/cells.js does: plain HTTP offers no SHA-256."""
    value = 0x811C9DC5
    for letter in text:
        value = (value ^ ord(letter)) * 0x01000193 % 2**32
    return value
