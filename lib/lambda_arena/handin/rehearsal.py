"""The hand-in check: grade the saved file alone, from a clean start, on the visible tests."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

from lambda_arena.checks import REPORT_MIME, CheckFailed, Report
from lambda_arena.checks.handout import BLANKS
from lambda_arena.diagnosis.slips import describe_slips
from lambda_arena.engine import (
    Marked,
    Slot,
    Template,
    Unreadable,
    Work,
    cell_from,
    cell_titles,
    find_work,
    mark,
    notebook_file,
    notes,
    read_work,
    scripts_among,
    with_titles,
)
from lambda_arena.guard.browser import IN_BROWSER
from lambda_arena.guard.outputs import data_of, error_of
from lambda_arena.handin.alone import session_alone
from lambda_arena.handin.dependencies import extra_packages, own_files
from lambda_arena.handin.given import HANDOUT_FOLDER, Given
from lambda_arena.handin.inside import session_inside
from lambda_arena.handin.picking import OpenNotebook, SavedFile, pick_file, saved_versions
from lambda_arena.text import Text, listed
from lambda_arena.text.labels import label

MOST_SLIPS = 3  # named at once


@dataclass
class Rehearsal:
    """The result of a hand-in check."""

    findings: list[tuple[str, Text, str]] = field(default_factory=list)  # a mark, words, and detail
    ready: bool = True
    files: list[str] = field(default_factory=list)  # to hand in
    cells: set[str] = field(default_factory=set)  # the text of each that was checked

    def note(self, words: Text) -> None:
        """Add a remark that does not stand in the way of handing in."""
        self.findings.append(("·", words, ""))

    def fault(self, words: Text, detail: str = "") -> None:
        """Add something that the student must mend first."""
        self.findings.append(("✗", words, detail))
        self.ready = False


def rehearse(file: Path | None = None, notebook: OpenNotebook | None = None) -> Rehearsal:
    """Check this file, or else the open notebook's, or else the newest that has answers."""
    rehearsal = Rehearsal()
    if not BLANKS.exists():
        rehearsal.fault(label("no_handout"))
    elif file and not file.is_file():
        rehearsal.fault(label("no_file", name=file))
    else:
        _rehearse_all(file, notebook, rehearsal)
    if rehearsal.ready and IN_BROWSER:
        rehearsal.findings.insert(0, ("→", label("now_download"), ""))
    if rehearsal.ready:
        rehearsal.findings.append(("✓", label("ready", name=", ".join(rehearsal.files)), ""))
    else:
        rehearsal.fault(label("not_ready"))
    return rehearsal


def _rehearse_all(file: Path | None, notebook: OpenNotebook | None, rehearsal: Rehearsal) -> None:
    given = Given.load()
    support = given.read()
    changed = given.changed(support)
    edited = [name for name in changed if name in given.editable and name in support]
    if spoiled := [name for name in changed if name not in edited]:
        rehearsal.fault(label("given_changed", names=listed(spoiled)))
    everything = _templates(support)
    templates = _meant_for(
        file, [each for each in everything if not each.asks_nothing] or everything
    )
    # In a browser, the page puts the notebook beside the library as the button is pressed.
    folders = [HANDOUT_FOLDER] if IN_BROWSER else [HANDOUT_FOLDER, Path()]
    for template in templates:
        siblings = {f"{other.name}.ipynb" for other in everything if other is not template}
        versions = [
            each for each in saved_versions(template, folders) if each.path.name not in siblings
        ]
        path = file or pick_file(versions, notebook) or HANDOUT_FOLDER / f"{template.name}.ipynb"
        if not path.is_file():
            rehearsal.fault(label("no_file", name=path.name))
            continue
        try:
            work = _read(template, path, rehearsal)
            rehearsal.cells |= {cell.source.strip() for cell in work.cells}
            if notebook and notebook.ran_something_else(template, work):
                rehearsal.fault(label("not_saved", name=_shown(path)))
            others = [each for each in versions if each.path != path.resolve()]
            answered = listed([_shown(each.path) for each in others if each.has_answers])
            if answered and template.is_untouched(work):
                # Grading it could only add the advice to save, which would not help.
                rehearsal.fault(label("answers_elsewhere", name=_shown(path), others=answered))
                continue
            _mention_others(others, rehearsal)
            beside = {
                f"{other.name}.ipynb": _saved_sibling(other)
                for other in everything
                if other is not template
            }
            _grade(template, work, path, support | beside, rehearsal)
            titles = cell_titles(template)
            rehearsal.findings = [(m, with_titles(w, titles), d) for m, w, d in rehearsal.findings]
        except Unreadable as unreadable:
            rehearsal.fault(unreadable.cause)
        except ImportError as missing:
            rehearsal.fault(label("needs_jupyter", name=missing.name))
    rehearsal.files += edited


def _templates(support: dict[str, bytes]) -> list[Template]:
    """All the handout's notebooks."""
    templates = [
        Template(name, [Slot(cell, cell.source) for cell in map(cell_from, blank["cells"])], {})
        for name, blank in json.loads(BLANKS.read_bytes()).items()
    ]
    starters = [f"{each.name}.py" for each in templates]
    helpers = {n: c for n, c in support.items() if n not in starters and "/" not in n}
    for template in templates:
        template.given_scripts = scripts_among(helpers)
    return templates


def _saved_sibling(template: Template) -> bytes:
    """Another of the handout's notebooks as the grader will have it, for `%run`."""
    try:
        return notebook_file(template, read_work(HANDOUT_FOLDER / f"{template.name}.ipynb"))
    except (Unreadable, OSError):
        return notebook_file(template)


def _meant_for(file: Path | None, templates: list[Template]) -> list[Template]:
    """The notebooks that this file may be the work for. With no file, all of them."""
    if file is None:
        return templates
    try:
        work = read_work(file)
    except Unreadable:
        return templates[:1]
    named = [each for each in templates if each.name == file.stem]
    return named or [each for each in templates if each.recognises(work)] or templates[:1]


def _read(template: Template, path: Path, rehearsal: Rehearsal) -> Work:
    saved = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(path.stat().st_mtime))
    rehearsal.note(label("checked_file", name=_shown(path), time=saved))
    rehearsal.files.append(_shown(path))
    return find_work(template, [path.name], lambda _: read_work(path)).work


def _mention_others(others: list[SavedFile], rehearsal: Rehearsal) -> None:
    if answered := listed([_shown(each.path) for each in others if each.has_answers]):
        rehearsal.note(label("other_versions", others=answered))
    elif blank := [_shown(each.path) for each in others if each.path.suffix == ".ipynb"]:
        rehearsal.note(label("blank_versions", others=listed(blank)))


def _slips_in_answers(template: Template, work: Work) -> Iterator[Text]:
    """Advice on each syntax error in an answer cell, or anywhere in a .py file."""
    answers = {slot.name: ", ".join(slot.definitions) or slot.name for slot in template.answers}
    for cell in work.cells:
        if cell.kind == "code" and (work.is_script or cell.grade_id in answers):
            for slip in describe_slips(cell.source):
                name = answers.get(cell.grade_id)
                yield label("unreadable_answer", name=name, slip=slip) if name else slip


def _unanswered(template: Template, marked: Marked) -> Iterator[Text]:
    """A reminder of each question that a person marks, and whose cell is blank or as handed out."""
    written = {entry.slot: entry.source.strip() for entry in marked.entries}
    for slot in template.answers:
        stub = slot.shown.strip()
        is_by_hand = slot.is_graded or slot.cell.kind != "code"
        if is_by_hand and written.get(slot, "") in ("", stub):
            yield label("unanswered", name=slot.name, stub=stub.partition("\n")[0][:40])


def _grade(
    template: Template, work: Work, path: Path, support: dict[str, bytes], rehearsal: Rehearsal
) -> None:
    files = {path.name: path.read_bytes()} | support if work.is_script else support
    marked = mark(template, work, partial(session_inside if IN_BROWSER else session_alone, files))
    if marked.total < sum(slot.points for slot in template.tests):
        if missed := own_files(marked, Path.cwd() if IN_BROWSER else path.resolve().parent):
            rehearsal.fault(label("own_files", name=_shown(path), others=listed(missed)))
    else:
        ours = {Path(name).parts[0].removesuffix(".py") for name in files}
        if packages := [name for name in extra_packages(template, marked) if name not in ours]:
            rehearsal.note(label("extra_packages", names=listed(packages)))
    if notes.UNTOUCHED in marked.troubles:
        rehearsal.fault(label("untouched_here" if IN_BROWSER else "untouched"))
        return
    if slips := list(_slips_in_answers(template, work)):
        for words in slips[:MOST_SLIPS]:  # whatever else went wrong may follow from these
            rehearsal.fault(words)
    else:
        _report_findings(template, marked, rehearsal)
    total = sum(slot.points for slot in template.tests)
    rehearsal.note(label("visible_score", score=f"{marked.total:g}", total=f"{total:g}"))


def _shown(path: Path) -> str:
    path, home = path.resolve(), HANDOUT_FOLDER.resolve()
    return str(path.relative_to(home) if path.is_relative_to(home) else path)


def _has_two_versions(template: Template, marked: Marked) -> bool:
    """Whether an answer is written in its own cell, and again in another."""
    extra = [entry.source for entry in marked.entries if not entry.slot and entry.kind == "code"]
    written = [e.slot for e in marked.entries if e.slot and e.cell and e.source != e.slot.shown]
    return any(s in written and any(map(s.is_defined_in, extra)) for s in template.answers)


def _without_heading(failure: str) -> str:
    return "\n".join(line.strip() for line in failure.splitlines()[1:] if line)


def _report_findings(template: Template, marked: Marked, rehearsal: Rehearsal) -> None:
    for words in marked.troubles:
        rehearsal.note(words)
    for words in (*_unanswered(template, marked), *marked.repairs):
        rehearsal.fault(words)
    copied = notes.COPIED.en.partition("{")[0]
    if _has_two_versions(template, marked) or any(r.en.startswith(copied) for r in marked.repairs):
        rehearsal.note(label("delete_copy"))
    elif marked.repairs:
        rehearsal.note(label("repair_advice_here" if IN_BROWSER else "repair_advice"))
    said = set()
    for entry in marked.entries:
        slot, error = entry.slot, error_of(marked.outputs.get(entry, []))
        if not (slot and slot.name):
            continue
        detail = f"{error['ename']}: {error['evalue']}" if error else ""
        if error and error["ename"] in ("CheckFailed", "NotStarted"):
            detail = _without_heading(error["evalue"])
        elif report := next(data_of(marked.outputs.get(entry, []), REPORT_MIME), None):
            detail = _without_heading(str(CheckFailed(cast(Report, report))))
        if slot.is_test and marked.scores[slot.name] != slot.points:
            kind = "stale_pass" if entry.cell and entry.cell.passed else "cell_fails"
            if not detail or detail not in said:
                rehearsal.fault(label(kind, cell=slot.method), detail)
            said.add(detail)
        elif error:
            rehearsal.fault(
                label("cell_raises", cell=entry.source.strip().partition("\n")[0][:60]), detail
            )
