"""Feedback as the zip that an LMS's bulk upload takes."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from arena_grader.course import ArenaError, Course
from arena_grader.course.receipts import Receipt, read_receipt
from arena_grader.formats.files import Files, write_file, zip_bytes
from arena_grader.formats.names import portable
from arena_grader.formats.transcript import as_notebook, as_text, blocks_of
from arena_grader.gradebook import connect
from arena_grader.gradebook.standings import Standing, standings
from arena_grader.lms import either, feedback_formats
from arena_grader.reports.feedback import Feedback, write_feedback


@dataclass
class FeedbackZip:
    """Whom a zip of feedback reaches, and whom it does not."""

    pages: Feedback
    students: list[str] = field(default_factory=list)  # whom the zip reaches
    left_out: dict[str, list[str]] = field(default_factory=dict)  # the others, by the reason
    waiting: list[str] = field(default_factory=list)  # for a manual grade
    uneven: list[str] = field(default_factory=list)  # groups whose members' scores differ


def write_feedback_zip(
    course: Course,
    name: str,
    system: str,
    output: Path | str,
    show_hidden: bool = False,
    student: str | None = None,
    force: bool = False,
) -> FeedbackZip:
    """Write the feedback pages, and pack them under the names that the LMS expects.

    A group gets one file, which the LMS gives to each member.
    """
    output, lms = Path(output), feedback_formats().get(system)
    if not lms:
        raise ArenaError(f"{system!r} takes no feedback: choose {either(feedback_formats())}")
    if output.suffix.lower() != ".zip" or output.is_dir():
        raise ArenaError(f"{lms.name} takes a zip: choose a name that ends in .zip, not {output}")
    (written,) = write_feedback(course, name, show_hidden, student)
    with connect(course) as db:
        rows = [row for row in standings(db, name) if row.id in written.folders]
    done, files = FeedbackZip(written), Files()
    groups: dict[str, list[Standing]] = defaultdict(list)
    receipts = {
        each: read_receipt(course.submitted / each / name) for each in course.submitters(name)
    }
    audiences = defaultdict(set)
    for receipt in receipts.values():
        for address in receipt.addresses.get(lms.name, {}).values():
            audiences[lms.audience(address)].add(address)
    for row in rows:
        receipt = receipts.get(row.id, Receipt())
        addresses = receipt.addresses.get(lms.name, {})
        own, reason = _files(addresses, written.folders[row.id]), ""
        if not addresses:
            reason = f"no {lms.name} download on record has their work"
        elif any(len(audiences[lms.audience(address)]) > 1 for address in addresses.values()):
            reason = f"{lms.name} would post each one's own feedback to their whole group"
        elif not own:
            reason = f"{lms.name} would show it under the name of a file that is not code"
        if reason:
            done.left_out.setdefault(reason, []).append(row.id)
            continue
        files = own | files
        done.students.append(row.id)
        if row.unmarked and row.score is not None:
            done.waiting.append(row.id)
        groups[receipt.group].append(row)
    done.uneven = [g for g, members in groups.items() if g and len({m.score for m in members}) > 1]
    if not files:
        raise ArenaError(
            f"there is nothing to send to {lms.name}: {' or '.join(done.left_out) or 'no page'}. "
            f"Hand back the pages in {course.feedback.name}/, or collect the download that is lacking"
        )
    content = zip_bytes(files)
    if output.exists() and not force and output.read_bytes() != content:
        raise ArenaError(
            f"{output} already exists: choose another name, or overwrite it with --force"
        )
    write_file(output, content)
    return done


def _files(addresses: dict[str, str], folder: Path) -> Files:
    """Name the pages as the LMS wants. An address is a folder, or one file of a fixed kind."""
    pages: dict[str, Files] = defaultdict(dict)
    for notebook, address in addresses.items():
        if (page := folder / f"{notebook}.html").is_file():
            pages[address][page.name] = page.read_bytes()
    files: Files = {}
    for address, own in pages.items():
        name, ending = portable(address.removesuffix("/")), PurePosixPath(address).suffix.lower()
        if address.endswith("/"):
            files |= {f"{name}/{portable(page)}": content for page, content in own.items()}
        elif ending == ".zip":
            files[name] = zip_bytes(own)
        elif ending in (".html", ".htm"):
            files[name] = b"".join(own.values())
        elif ending in (".ipynb", ".json", ".py", ".txt", ".md", ""):
            blocks = [block for page in own.values() for block in blocks_of(page)]
            is_notebook = ending in (".ipynb", ".json")
            files[name] = (
                as_notebook(blocks) if is_notebook else as_text(blocks, "# " * (ending == ".py"))
            )
    return files
