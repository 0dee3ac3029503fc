"""The hand-in check: grade the saved file from a clean start, on the visible tests."""

import json
import os
import shutil
import tempfile
import time
import traceback
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

from lambda_arena.guard.limits import handout_limits
from lambda_arena.guard.outputs import Output, error_of
from lambda_arena.handin.finding import Found, find_work
from lambda_arena.handin.marking import mark
from lambda_arena.handin.reading import Unreadable, cell_from, read_work
from lambda_arena.handin.running import Job
from lambda_arena.handin.scoring import Marked
from lambda_arena.handin.template import Slot, Template
from lambda_arena.text import Text
from lambda_arena.text.labels import label

# `arena build` writes this: the handout's notebooks as released, by name.
BLANKS = Path(__file__).with_name("blanks.json")


@dataclass
class Rehearsal:
    findings: list[tuple[str, Text, str]] = field(default_factory=list)  # a mark, words, and detail
    ready: bool = True

    def note(self, words: Text) -> None:
        self.findings.append(("·", words, ""))

    def fault(self, words: Text, detail: str = "") -> None:
        self.findings.append(("✗", words, detail))
        self.ready = False


def rehearse(file: Path | None = None) -> Rehearsal:
    """Check this file, or whichever one in the current folder the grader would pick."""
    rehearsal = Rehearsal()
    if not BLANKS.exists():
        rehearsal.fault(label("no_handout"))
    elif file and not file.is_file():
        rehearsal.fault(label("no_file", name=file))
    else:
        folder = file.parent if file else Path()
        names = [file.name] if file else [path.name for path in folder.iterdir() if path.is_file()]
        blanks = json.loads(BLANKS.read_text(encoding="utf-8"))
        for name in [file.stem] if file and file.stem in blanks else blanks:
            slots = [Slot(cell, cell.source) for cell in map(cell_from, blanks[name]["cells"])]
            _rehearse_one(Template(name, slots, {}), folder, names, rehearsal)
    verdict = ("✓", label("ready"), "") if rehearsal.ready else ("✗", label("not_ready"), "")
    rehearsal.findings.append(verdict)
    return rehearsal


def _rehearse_one(template: Template, folder: Path, names: list[str], rehearsal: Rehearsal) -> None:
    def session(cells: list[Job]) -> Generator[list[Output], None, None]:
        from lambda_arena.handin.kernel import kernel_session

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            for path in folder.iterdir():  # a copy, so that the check changes none of their files
                if path.is_file() and path.suffix != ".ipynb" and path.stat().st_size < 2**25:
                    shutil.copy(path, scratch)
            library = Path(scratch, ".library")
            shutil.copytree(BLANKS.parents[1], library / "lambda_arena")
            environment = os.environ | {
                "NBGRADER_EXECUTION": "validate",
                "PYTHONPATH": str(library),
            }
            yield from kernel_session(
                cells, folder=Path(scratch), environment=environment, limits=handout_limits()
            )

    try:
        found = find_work(template, names, lambda name: read_work(folder / name))
        saved = time.strftime(
            "%Y-%m-%d %H:%M:%S", time.localtime((folder / found.name).stat().st_mtime)
        )
        rehearsal.note(label("checked_file", name=found.name, time=saved))
        for cell in found.work.cells if found.work.is_script else []:
            compile(cell.source, found.name, "exec", dont_inherit=True)
        _tell(template, found, mark(template, found.work, session), rehearsal)
    except Unreadable as unreadable:
        rehearsal.fault(unreadable.cause)
    except SyntaxError as error:
        rehearsal.fault(label("syntax_error"), "".join(traceback.format_exception_only(error)))
    except ImportError as missing:
        rehearsal.fault(label("needs_jupyter", name=missing.name))


def _tell(template: Template, found: Found, marked: Marked, rehearsal: Rehearsal) -> None:
    for words in found.troubles + marked.troubles:
        rehearsal.note(words)
    for words in marked.repairs:
        rehearsal.fault(words)
    if marked.repairs:
        rehearsal.note(label("repair_advice"))
    said = set()
    for entry in marked.entries:
        slot, error = entry.slot, error_of(marked.outputs.get(entry, []))
        if not (slot and slot.name):
            continue
        detail = f"{error['ename']}: {error['evalue']}" if error else ""
        if error and error["ename"] in ("CheckFailed", "NotStarted"):
            detail = "\n".join(line.strip() for line in error["evalue"].splitlines()[1:] if line)
        if slot.is_test and marked.scores[slot.name] != slot.points:
            kind = "stale_pass" if entry.cell and entry.cell.passed else "cell_fails"
            if not detail or detail not in said:
                rehearsal.fault(label(kind, cell=slot.method), detail)
            said.add(detail)
        elif error:
            rehearsal.fault(
                label("cell_raises", cell=entry.source.strip().partition("\n")[0][:60]), detail
            )
    rehearsal.note(
        label(
            "visible_score",
            score=f"{marked.total:g}",
            total=f"{sum(s.points for s in template.tests):g}",
        )
    )
