"""Take in what markers changed in their spreadsheets.

This is a three-way merge. A row's key says what the gradebook held when the sheet went out, and the
gradebook remembers what the row said when it was last imported. What differs from those is the
marker's change. It is stored unless someone else has changed the same thing meanwhile.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.lookup import find_cell
from arena_grader.gradebook.markers import LastImport, allotted, last_imports, record_import
from arena_grader.gradebook.marks import Place, give_comment, give_mark
from arena_grader.gradebook.rubrics import store_ticks
from arena_grader.gradebook.standings import CellKey, enrolled, standings
from arena_grader.manual.marking import RowKey, SubmittedAnswer, Verdict, digest, read_answers
from arena_grader.manual.sheet_reading import SheetRow, read_sheet
from arena_grader.manual.typed import is_ticked, read_comment, read_mark

_NEW_ANSWER = "new work has come in since the sheet went out: write a new sheet for it"


@dataclass
class Imported:
    """What an import of sheets changed."""

    marks: int = 0  # how many changed
    comments: int = 0
    waiting: int = 0  # students who still need a manual grade
    untouched: list[Path] = field(default_factory=list)  # the sheets in which nothing was entered
    corrected: list[str] = field(default_factory=list)  # a line for each mark that was replaced


class SheetsRefused(ArenaError):
    """Some rows need a look, and `problems` names them. The others are `imported`."""

    def __init__(self, problems: list[str], imported: Imported) -> None:
        more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
        super().__init__(f"not imported: {problems[0]}{more}")
        self.problems, self.imported = problems, imported


@dataclass
class _Edit:
    """A mark or a comment that a marker changed."""

    row: SheetRow
    sent: RowKey | None
    answer: SubmittedAnswer
    field: str  # "mark" or "comment"
    value: Verdict | str

    @property
    def held(self) -> Verdict | str:
        return self.answer.verdict if self.field == "mark" else self.answer.mark.words

    @property
    def stored(self) -> Verdict | str:
        """The value as the gradebook will hold it: a mark that is the ticks' sum overrules nothing."""
        value, rubric = self.value, self.answer.rubric
        if isinstance(value, Verdict) and value.ticks and rubric:
            return Verdict(value.ticks) if value.mark == rubric.score(value.ticks) else value
        return value

    @property
    def saw_this_answer(self) -> bool:
        return not self.sent or self.sent.answer in (self.answer.digest, self.answer.work_digest)

    @property
    def is_gradebook_as_sent(self) -> bool:
        if not self.sent:
            return self.held in (Verdict(), "")
        return bool(getattr(self.sent, self.field) == getattr(self.answer.key(), self.field))


def import_marks(
    course: Course, name: str, sheets: Sequence[Path | str] | Path | str, force: bool = False
) -> Imported:
    """Store the marks, ticks and comments that markers entered.

    If some rows need a look, store the others and then raise `SheetsRefused`. With `force`, a sheet
    wins over what changed in the gradebook since it went out, but never over another sheet, and
    never for an answer that the student has replaced.
    """
    course.assignments(name)
    paths = [Path(sheets)] if isinstance(sheets, str | Path) else list(map(Path, sheets))
    rows = [row for path in paths for row in read_sheet(path)]
    with course.lock(), connect(course) as db:
        merge, problems = _Merge(course, db, name, force), []
        edits: dict[Place, list[_Edit]] = defaultdict(list)
        for row in rows:
            try:
                for edit in list(merge.edits_in(row)):
                    edits[edit.answer.place].append(edit)
            except ArenaError as error:
                problems.append(f"{row.where}: {error}")
        done = Imported(untouched=[path for path in paths if path not in merge.touched])
        with db:
            for found in edits.values():
                if conflict := merge.conflict(found):
                    problems.append(conflict)
                else:
                    merge.store(found, done)
        apply_penalties(course, db, name)
        done.waiting = sum(r.status != "missing" and bool(r.unmarked) for r in enrolled(db, name))
    if problems:
        raise SheetsRefused(problems, done)
    return done


class _Merge:
    """Compares sheets' rows with what the gradebook holds, and stores their changes."""

    def __init__(self, course: Course, db: Database, name: str, force: bool) -> None:
        self._db, self._name, self._force = db, name, force
        self._answers: dict[CellKey, dict[str, SubmittedAnswer]] = defaultdict(dict)
        for answer in read_answers(course, db, name):
            self._answers[answer.cell][answer.standing.id] = answer
        self._students = [row.id for row in standings(db, name)]
        self._allotted, self._last = allotted(db, name), last_imports(db, name)
        self._imported_rows = {sheet for _, sheet, _ in self._last}
        self.touched: set[Path] = set()

    def edits_in(self, row: SheetRow) -> Iterator[_Edit]:
        """Yield what the row changes, for each student whom it covers."""
        sent = row.key()
        ticks = tuple(item for item, typed in row.items.items() if is_ticked(typed, item))
        is_filled = {
            "mark": bool(ticks or row.cells["mark"]),
            "comment": bool(row.cells["comment"]),
        }
        entered = [f for f in is_filled if is_filled[f] and not _is_as_sent(row, f, ticks, sent)]
        is_known = sent is not None and row.sheet in self._imported_rows
        had_ticks = bool(row.items) and sent is not None and sent.mark != digest(None)
        # A row that was left alone may be for a student or a cell that has gone.
        if not (entered or is_known or (had_ticks and not is_filled["mark"])):
            return
        try:
            answers = self._answers_for(row, sent)
        except ArenaError:
            if not entered:
                return
            self.touched.add(row.path)
            raise
        for answer in answers:
            if row.items and not is_filled["mark"]:
                self._refuse_lost_ticks(row, sent, answer)
            for name in filter(is_filled.get, is_filled):
                last = self._last.get((answer.place, row.sheet, name))
                if name == "comment" and _lost_letters(row.cells[name], answer.mark.words):
                    continue
                if name in entered or last:
                    self.touched.add(row.path)
                    edit = _Edit(row, sent, answer, name, _value(row, name, ticks, answer))
                    is_repeated = last is not None and last.typed == digest(edit.value)
                    if not is_repeated or edit.is_gradebook_as_sent:
                        yield edit

    def _refuse_lost_ticks(
        self, row: SheetRow, sent: RowKey | None, answer: SubmittedAnswer
    ) -> None:
        """An empty row changes nothing, which is not what a marker who unticks every item means."""
        last = self._last.get((answer.place, row.sheet, "mark"))
        shown = last.stored if last else sent and sent.mark
        if answer.verdict.ticks and shown == digest(answer.verdict):
            raise ArenaError("its ticks are gone: type a mark, or none to leave it unmarked")

    def _answers_for(self, row: SheetRow, sent: RowKey | None) -> list[SubmittedAnswer]:
        if row.cells["assignment"] not in ("", self._name):
            raise ArenaError(f"it is for {row.cells['assignment']}, not {self._name}")
        if not row.cells["cell"]:
            raise ArenaError("it names no cell: if it is a total or a remark, delete it")
        cell = find_cell(self._answers, row.cells["cell"], row.cells["notebook"])
        student, answers = self._student(row.cells["student_id"], cell, sent), self._answers[cell]
        if sent and sent.kind == "s":
            share = row.cells["marker"], sent.answer
            # After another split, the answer may be someone else's to mark, but it is the same.
            twins = [each for each in answers.values() if self._allotted.get(each.place) == share]
            twins = twins or [each for each in answers.values() if each.digest == sent.answer]
            if not twins:
                raise ArenaError(f"its student was dropped or withdrawn, or {_NEW_ANSWER}")
            return twins
        if student not in answers:
            raise ArenaError(
                f"{student!r} has no grade in {self._name}: is the id right, "
                "or were they dropped or withdrawn?"
            )
        return [answers[student]]

    def _student(self, shown: str, cell: CellKey, sent: RowKey | None) -> str:
        """Check a row's id against its key. A spreadsheet may have made a number of the id."""
        if not sent or digest((self._name, shown, *cell)) == sent.place:
            return shown
        for student in self._students:
            if _may_show_as(student, shown) and digest((self._name, student, *cell)) == sent.place:
                return student
        raise ArenaError(
            f"its key is not that of {shown}'s {cell[1]}: was one column sorted by itself? "
            "If you copied the row on purpose, empty its key"
        )

    def conflict(self, edits: list[_Edit]) -> str | None:
        """Say why these edits of one student's cell cannot be stored, if they cannot."""
        for edit in edits:
            student, _, cell = edit.answer.place
            what = (
                f"{student}'s {edit.field} for {cell} is {_shown(edit.value)} in {edit.row.where}"
            )
            for other in edits:
                if other.field == edit.field and digest(other.stored) != digest(edit.stored):
                    return f"{what}, but {_shown(other.value)} in {other.row.where}"
            if digest(edit.stored) == digest(edit.held):
                continue
            if not edit.saw_this_answer:
                return f"{what}, but {_NEW_ANSWER}"
            last = self._last.get((edit.answer.place, edit.row.sheet, edit.field))
            is_own = last is not None and last.stored == digest(edit.held)
            if not (self._force or is_own or edit.is_gradebook_as_sent):
                held = _shown(edit.held)
                return f"{what}, but the gradebook now has {held} (--force takes the sheet's)"
        return None

    def store(self, edits: list[_Edit], done: Imported) -> None:
        """Store these edits of one student's cell, and count them in `done`."""
        answer = edits[0].answer
        mark, rubric = answer.mark, answer.rubric
        lines = mark.rubric_lines if mark.comment.startswith(mark.rubric_lines) else ""
        words = mark.words
        for edit in {each.field: each for each in edits}.values():
            value, is_new = edit.stored, digest(edit.stored) != digest(edit.held)
            # The same mark from a sheet that showed the new work confirms it.
            confirms = mark.is_for_earlier_work and edit.sent is not None and edit.saw_this_answer
            if isinstance(value, str) and is_new:
                words = value
                done.comments += 1
            elif isinstance(value, Verdict) and (is_new or confirms):
                score = value.mark
                if score is None and value.ticks and rubric:
                    score = rubric.score(value.ticks)
                give_mark(self._db, mark, score)
                lines = store_ticks(self._db, self._name, answer.place, value.ticks, rubric)
                done.marks += 1
                if is_new and mark.manual is not None:
                    student, _, cell = answer.place
                    done.corrected.append(f"{student}, {cell}: {edit.held} -> {value}")
        if (comment := f"{lines}\n{words}".strip()) != mark.comment.strip():
            give_comment(self._db, mark, comment)
        for edit in edits:
            at = answer.place, edit.row.sheet, edit.field
            last = LastImport(digest(edit.value), digest(edit.stored))
            if self._last.get(at) != last:
                record_import(self._db, self._name, at, last)


def _value(
    row: SheetRow, name: str, ticks: tuple[str, ...], answer: SubmittedAnswer
) -> Verdict | str:
    if name == "comment":
        return read_comment(row.cells[name])
    known = answer.rubric.items if answer.rubric else {}
    if unknown := [item for item in ticks if item not in known]:
        raise ArenaError(f"the rubric of {answer.cell[1]} has no item {unknown[0]}")
    ticks = tuple(item for item in known if item in ticks)  # whatever the columns' order
    mark = read_mark(row.cells[name], answer.mark) if row.cells[name] else None
    if not row.items and mark is not None:  # a sheet without the rubric overrules only the sum
        ticks = answer.verdict.ticks
    return Verdict(ticks, mark)


def _is_as_sent(row: SheetRow, name: str, ticks: tuple[str, ...], sent: RowKey | None) -> bool:
    typed = row.cells[name]
    if not sent:
        return False
    if name == "comment":
        return digest(typed) == sent.comment
    try:
        return (
            digest(Verdict(ticks, float(typed.replace(",", ".")) if typed else None)) == sent.mark
        )
    except ValueError:
        return False


def _lost_letters(typed: str, held: str) -> bool:
    """Whether the comment was only saved in an encoding that turned letters into question marks."""
    typed, held = (" ".join(text.split()) for text in (typed, held))
    pairs = zip(typed, held, strict=False)
    is_alike = all(new == old or (new == "?" and not old.isascii()) for new, old in pairs)
    return is_alike and len(typed) == len(held) and typed != held


def _may_show_as(student: str, shown: str) -> bool:
    """Whether a spreadsheet may show this id so: without its leading zeros, or as 2.03E+11."""
    is_rounded = student.isdecimal() and re.fullmatch(r"\d([.,]\d+)?E\+?\d+", shown, re.IGNORECASE)
    return bool(is_rounded) or student.lstrip("0") == shown.removesuffix(".0").lstrip("0")


def _shown(value: Verdict | str) -> str:
    return repr(value[:60]) if value and isinstance(value, str) else str(value) or "none"
