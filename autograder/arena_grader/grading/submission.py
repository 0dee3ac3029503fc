"""Grade one submission's folder into plain data. Nothing here writes to the course."""

import errno
import json
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from arena_grader.course import LATE_MARK, LIBRARY, REFUSALS_FILE, TIME_FILE, TRAVELLING, ArenaError
from arena_grader.course.languages.bilingual import as_bilingual
from arena_grader.formats.files import Files, list_files
from arena_grader.formats.times import read_timestamp
from arena_grader.gradebook.assignment import Assignment
from arena_grader.gradebook.recording import Result
from arena_grader.grading import inert
from arena_grader.grading.exploring import PROGRAM_KEY, program_of
from arena_grader.grading.meddling import telltale_line
from arena_grader.grading.planning import ModelFails, confirmed_plan, model_notebooks
from arena_grader.sandbox.confinement import is_refusal
from arena_grader.sandbox.runner import Runner
from lambda_arena.engine import (
    Found,
    Marked,
    Slot,
    Template,
    TestPlan,
    Unreadable,
    Work,
    cell_titles,
    find_work,
    lay_out,
    mark,
    may_be_work,
    notebook_file,
    notes,
    read_work,
    with_titles,
)
from lambda_arena.text import Text, as_html, listed

MOST_FILES = 500
MOST_BYTES = 50 * 2**20
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class DiskFull(Exception):
    """The machine may have cost this work marks, so it must not get a score."""


def confirmed_plans(assignment: Assignment, runner: Runner) -> dict[Template, TestPlan]:
    """Prepare each notebook's tests, and see that the model answer passes them."""
    session = partial(runner.session, assignment.support | model_notebooks(assignment.templates))
    try:
        return {each: confirmed_plan(each, runner.limits, session) for each in assignment.templates}
    except ModelFails as failure:
        raise ArenaError(f"{assignment.name}, {failure}") from None


def grade_submission(
    assignment: Assignment,
    folder: Path,
    runner: Runner,
    kept: list[str],
    plans: dict[Template, TestPlan] | None = None,
    zones: Sequence[str] = (),
) -> Result:
    """Find, run and score each notebook in a submission's folder, and make its graded files.

    `kept` names the instructor's files of which the student's own version counts. `zones` are the
    time zones that an abbreviation in timestamp.txt may stand for.
    """
    plans = plans or confirmed_plans(assignment, runner)
    paths = list_files(folder, skip=LIBRARY)
    result = Result(
        files={name: paths.pop(name).read_bytes()[:1000] for name in TRAVELLING if name in paths}
    )
    try:
        result.timestamp = read_timestamp(result.files.get(TIME_FILE, b""), zones)
    except ArenaError as error:
        result.troubles.append(notes.NO_TIME.format(reason=error))

    if paths.pop(LATE_MARK, None):
        result.troubles.append(notes.MARKED_LATE)

    findings = {each: _find(assignment, each, paths) for each in assignment.templates}
    causes = []
    for template, found in findings.items():
        cause = None
        if isinstance(found, Unreadable):
            absent = len(findings) > 1 and f"{template.name}.ipynb" not in paths
            cause = _refusal(paths) or found.cause
            causes.append((absent, cause))
            if absent:
                result.troubles.append(notes.ABSENT.format(name=f"{template.name}.ipynb"))
            marked = Marked(
                lay_out(template, Work([])).entries, {}, {slot.name: 0 for slot in template.tests}
            )
        else:
            theirs = _files_beside(found.name, paths, result)
            files = theirs | {
                n: c for n, c in assignment.support.items() if n not in kept or n not in theirs
            }
            siblings = {
                f"{other.name}.ipynb": notebook_file(other, getattr(its, "work", Work([])))
                for other, its in findings.items()
                if other is not template
            }
            session = partial(runner.session, files | siblings)
            marked = mark(template, found.work, session, plans[template])
            if marked.repairs and runner.is_out_of_room():
                raise DiskFull  # what was repaired may have been the machine's fault
            if marked.total < sum(slot.points for slot in template.tests):
                result.private += _faults_of_the_machine(marked, runner)
            own = {n: c for n, c in files.items() if c != assignment.support.get(n)}
            result.files |= {n: c for n, c in files.items() if n not in own} | inert.files(own)
            titled = partial(with_titles, titles=cell_titles(template))
            result.repairs += map(titled, marked.repairs)
            result.troubles += map(
                titled, found.troubles + _signs_of_meddling(marked) + marked.troubles
            )
            result.remarks += found.remarks
        _add_notebook(result, template, marked, cause)

    # As in nbgrader, one notebook of several that was left out scores 0.
    asked_for = sum(not template.asks_nothing for template in findings)
    if fatal := [cause for absent, cause in causes if not absent or len(causes) == asked_for]:
        result.cause, result.scores, result.unanswered = fatal[0], {}, set()
    return result


def _faults_of_the_machine(marked: Marked, runner: Runner) -> list[Text]:
    """For work that lost marks: what confinement refused it. Raises DiskFull if it had no room."""
    errors = "\n".join(o.get("evalue", "") for _, verdict in marked.run for o in verdict.outputs)
    if any(f"[Errno {number}]" in errors for number in _NO_ROOM) or runner.is_out_of_room():
        raise DiskFull
    is_confined = runner.layers.guard_files or runner.layers.seccomp
    refused = [line.strip() for line in errors.splitlines() if is_confined and is_refusal(line)]
    return [notes.DENIED.format(error=line[:200]) for line in refused[:1]]


def _find(assignment: Assignment, template: Template, paths: dict[str, Path]) -> Found | Unreadable:
    """The file with this notebook's work, or why there is none."""
    others = {f"{other.name}.ipynb" for other in assignment.templates if other is not template}
    try:
        return find_work(template, paths.keys() - others, partial(_read, template, paths))
    except Unreadable as unreadable:
        return unreadable


def _signs_of_meddling(marked: Marked) -> list[Text]:
    if line := telltale_line(marked.entries):
        return [notes.MEDDLED.format(sign=notes.REACHES.format(line=line))]
    if marked.silent:
        return [notes.MEDDLED.format(sign=notes.SILENT.format(cells=listed(marked.silent)))]
    unjudged = [(step, verdict) for step, verdict in marked.run if verdict.own_types]
    if cells := [step.locked_slot.name for step, _ in unjudged if step.locked_slot]:
        types = listed([name for _, verdict in unjudged for name in verdict.own_types])
        return [notes.OWN_TYPE.format(cells=listed(cells), types=types)]
    return []


def _refusal(paths: dict[str, Path]) -> Text | None:
    """Why collecting took none of the work, unless somebody has put it there since."""
    if REFUSALS_FILE not in paths or any(map(may_be_work, paths)):
        return None
    reasons = paths[REFUSALS_FILE].read_text("utf-8", "replace").splitlines()
    return notes.REFUSED.format(reason=reasons[0][:300]) if reasons else None


def _read(template: Template, paths: dict[str, Path], name: str) -> Work:
    return as_bilingual(template, read_work(paths[name], name))


def _files_beside(work: str, paths: dict[str, Path], result: Result) -> Files:
    """The student's helper modules and data, as far as there is room."""
    home = PurePosixPath(work).parent
    beside = [
        name
        for name in paths
        if PurePosixPath(name).is_relative_to(home) and ".ipynb" not in name.lower()
    ]
    files: Files = {}
    room, left_out = MOST_BYTES, []
    for name in sorted(
        beside, key=lambda name: (not may_be_work(name), paths[name].stat().st_size)
    ):
        room -= paths[name].stat().st_size
        if room < 0 or len(files) >= MOST_FILES:
            left_out.append(name)
        else:
            files[PurePosixPath(name).relative_to(home).as_posix()] = paths[name].read_bytes()
    if left_out:
        result.troubles.append(notes.LEFT_OUT.format(names=listed(left_out)))
    return files


def _add_notebook(result: Result, template: Template, marked: Marked, cause: Text | None) -> None:
    has_own_cells = any(
        entry.slot is None
        and entry.source.strip()
        and not (entry.cell and entry.cell.grade_id in template.revised)
        for entry in marked.entries
    )
    for entry in marked.entries:
        if slot := entry.slot:
            key = (template.name, slot.name)
            # An answer that seems blank may be in one of the student's own cells: a human must look.
            blank = slot.is_answer and entry.source == slot.cell.source and not has_own_cells
            if blank and entry.cell:
                result.unanswered.add(key)
            if slot.is_graded:
                result.scores[key] = marked.scores.get(slot.name, 0 if blank else None)
    cells = _cells(marked)
    if cause:
        cells.insert(0, _notice(cause))
    notebook = {
        "cells": cells,
        "metadata": template.metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    as_written = [entry.source for entry in marked.entries if entry.kind == "code"]
    if marked.run and [step.source for step, _ in marked.run] != as_written:
        notebook["metadata"] = template.metadata | {PROGRAM_KEY: program_of(marked)}
    result.files[f"{template.name}.ipynb"] = json.dumps(notebook, ensure_ascii=False).encode(
        errors="replace"
    )


def _notice(cause: Text) -> dict[str, Any]:
    """Tells whoever marks by hand why the notebook is blank."""
    flags = {"grade": False, "solution": False, "task": False, "locked": True}
    return {
        "cell_type": "markdown",
        "id": "arena-notice",
        "metadata": {"nbgrader": {"grade_id": "arena-notice", "schema_version": 3, **flags}},
        "source": (
            '<div class="alert alert-danger"><b>This is the blank handout, not the student’s work.</b> '
            f"{as_html(' '.join(cause.en.split()))} "
            "What was handed in is in the student’s folder in <code>submitted/</code>.</div>"
        ),
    }


def _cells(marked: Marked) -> list[dict[str, Any]]:
    cells, used, count = [], set(), 0
    for index, entry in enumerate(marked.entries):
        ours = entry.slot.cell if entry.slot else None
        name = ours.id if ours and re.fullmatch(r"[\w-]{1,64}", ours.id, re.ASCII) else ""
        name = name if name and name not in used else f"arena-cell-{index}"
        used.add(name)
        cell: dict[str, Any] = {
            "cell_type": entry.kind,
            "id": name,
            "metadata": _metadata(entry.slot),
            "source": entry.source,
        }
        if entry.kind == "code":
            count += entry in marked.outputs
            number = count if entry in marked.outputs else None
            outputs = map(inert.output, marked.outputs.get(entry, []))
            cell["execution_count"] = number
            cell["outputs"] = [
                o | {"execution_count": number} if "execution_count" in o else o for o in outputs
            ]
        elif ours and (ours.kind, ours.source) == (entry.kind, entry.source):
            if ours.attachments:
                cell["attachments"] = ours.attachments
        else:
            holder = entry.cell or ours
            if attachments := inert.attachments(holder.attachments if holder else {}):
                cell["attachments"] = attachments
            if entry.kind == "markdown":
                cell["source"] = inert.markdown(entry.source, attachments)
            else:
                cell["source"] = inert.html(entry.source)  # Formgrader takes a raw cell for HTML
            if cell["source"] != entry.source:
                cell["metadata"] |= inert.typed_metadata(entry.source)
        cells.append(cell)
    return cells


def _metadata(slot: Slot | None) -> dict[str, Any]:
    return {"nbgrader": slot.cell.nbgrader} if slot and slot.name else {}
