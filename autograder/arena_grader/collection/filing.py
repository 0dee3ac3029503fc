"""Put one student's chosen files in submitted/, and whatever they displace in attempts/."""

import shutil
from dataclasses import replace
from pathlib import Path

from arena_grader.collection.choosing import Choice
from arena_grader.collection.journal import Journal, next_slot, slots
from arena_grader.course import SECRET_FILE, Course
from arena_grader.course.receipts import (
    STAMPS,
    Arrivals,
    Receipt,
    code_digest,
    contents,
    first_arrival,
    read_receipt,
    stamps_in,
    work_digest,
)
from arena_grader.formats.files import Files, write_file, write_files

ONE_STUDENT = "one student's own files"
EXPLAINED = {
    "replaced": "this replaced earlier work, which is now in attempts/",
    "older": "submitted/ already holds newer work, so this is only in attempts/ (--force takes it)",
    "kept": "their work was changed by hand in submitted/, and stays so (--force undoes that)",
}


def file_away(
    course: Course,
    name: str,
    student: str,
    system: str,
    choice: Choice,
    retime: bool,
    force: bool = False,
    journal: Journal | None = None,
) -> str:
    """Put the chosen files in submitted/, unless what is there is the same or newer.

    Returns new, unchanged, retimed, kept, replaced or older. With `retime`, the same attempt takes
    its new time. With `force`, the chosen files always win.
    """
    folder, archive = course.submitted / student / name, course.root / "attempts" / student / name
    journal = journal or Journal(course, name)
    filed, old = contents(folder), _filed_receipt(folder)
    new = _receipt(system, choice)
    displaced = [_filed_receipt(slot) for slot in slots(archive)]
    for earlier in (
        [] if force else [old, *(each for each in displaced if _have_same_origin(each, new))]
    ):
        if earlier.work == new.work or earlier.code == new.code != "":
            new.arrivals = _merged(earlier.arrivals, new.arrivals, retime and earlier is old)
    new.addresses = old.addresses | new.addresses

    # The first release kept no digest, so there the attempt's number has to tell.
    is_known = not old.modified and _have_same_origin(old, new) and old.order == new.order != ""
    held = work_digest(filed)
    is_fixed = held != new.work and (is_known or (held != old.work and old.code == new.code != ""))
    is_fixed |= held != new.work == old.work
    if filed and (held == new.work or (is_fixed and not force)):
        before = stamps_in(filed) if force else first_arrival(old.arrivals)
        is_retimed = _update(folder, student, before, _receipt_for_repeat(old, new), journal)
        return "retimed" if is_retimed else "kept" if is_fixed else "unchanged"

    files = {n: c for n, c in choice.files.items() if n not in STAMPS} | _stamps(new.arrivals)
    twins = [each for each in displaced if each.work == new.work]
    if filed and not force and _is_older(new, old, twins):
        if not journal.is_dry:
            write_files(folder, replace(old, addresses=new.addresses | old.addresses).as_file())
            if not twins:
                write_files(next_slot(archive), files | new.as_file())
        return "older"

    if filed and held != old.work:
        choice.warnings.append("your changes by hand went to attempts/ with the earlier work")
    if SECRET_FILE in filed:  # the exchange can still deliver their feedback
        files[SECRET_FILE] = filed[SECRET_FILE]
    if not journal.is_dry:
        # Built aside and renamed into place, so that a submission is never half there.
        draft = course.submitted / f".{student}-{name}"
        shutil.rmtree(draft, ignore_errors=True)
        write_files(draft, files | new.as_file())
        journal.set_aside(student)
        folder.parent.mkdir(exist_ok=True)
        draft.rename(folder)
    return "replaced" if filed else "new"


def _filed_receipt(folder: Path) -> Receipt:
    # Release 0.2 hashed the code with its outputs, so its digest is made anew where it can be.
    receipt, files = read_receipt(folder), contents(folder)
    return (
        replace(receipt, code=code_digest(files)) if work_digest(files) == receipt.work else receipt
    )


def _receipt(system: str, choice: Choice) -> Receipt:
    files = choice.files
    return Receipt(
        *(system, choice.order, work_digest(files), code_digest(files)),
        arrivals=choice.arrivals | {choice.order: stamps_in(files)},
        modified=choice.modified or "-",
        source=choice.source,
        group=choice.group,
        addresses={system: choice.addresses} if choice.addresses else {},
    )


def _have_same_origin(one: Receipt, other: Receipt) -> bool:
    """Whether both came from one system and group, so that their orders can be compared."""
    return (one.system, one.group) == (other.system, other.group)


def _merged(known: Arrivals, new: Arrivals, retime: bool) -> Arrivals:
    """An attempt keeps the time that it was given, unless it is to get another."""
    merged = known | new
    for order, stamps in known.items():
        if stamps[0] and not (retime and merged[order][0]):
            merged[order] = stamps
    return merged


def _receipt_for_repeat(old: Receipt, new: Receipt) -> Receipt:
    """The receipt for work that has come again, perhaps in an older download or by email."""
    if _have_same_origin(old, new) and (new.order or old.order, new.modified) < (
        old.order,
        old.modified,
    ):
        return replace(old, arrivals=new.arrivals, addresses=new.addresses | old.addresses)
    if new.system == ONE_STUDENT and old.system:
        return replace(old, arrivals=new.arrivals)
    return replace(new, order=new.order or old.order) if _have_same_origin(old, new) else new


def _update(folder: Path, student: str, before: list[str], new: Receipt, journal: Journal) -> bool:
    """Rewrite the receipt and the time, and return whether the time changed.

    A time that was set by hand stays until the LMS's changes.
    """
    after = first_arrival(new.arrivals)
    changed = {
        name: now for name, was, now in zip(STAMPS, before, after, strict=True) if was != now
    }
    if not journal.is_dry:
        if changed:
            journal.keep_stamps(student)
        for name, text in changed.items():
            if text:
                write_file(folder / name, text.encode())
            else:
                (folder / name).unlink(missing_ok=True)
        write_files(folder, new.as_file())
    return bool(changed)


def _stamps(arrivals: Arrivals) -> Files:
    stamps = zip(STAMPS, first_arrival(arrivals), strict=True)
    return {name: text.encode() for name, text in stamps if text}


def _is_older(new: Receipt, old: Receipt, twins: list[Receipt]) -> bool:
    """Whether the work that is here is the later. `twins` are this work's receipts in attempts/."""
    if new.system == ONE_STUDENT:
        return False
    if _have_same_origin(old, new) and new.order and old.order and new.order != old.order:
        return new.order < old.order
    if not twins or new.group != old.group:
        return False
    # A student may hand in A, then B, then A again. Only a newer download can show that.
    date = new.modified.partition(" ")[0]
    is_seen = any((t.source, t.modified.partition(" ")[0]) == (new.source, date) for t in twins)
    return is_seen or not (_have_same_origin(old, new) and "" < old.modified < new.modified)
