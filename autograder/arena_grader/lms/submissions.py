"""An LMS's list of who handed in and when, for a download that does not say."""

import json
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

from arena_grader.formats.dates import in_figures
from arena_grader.formats.errors import ArenaError
from arena_grader.formats.tables import Table, read_table, squashed
from arena_grader.formats.times import read_clock, read_instant
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter
from arena_grader.lms.columns import Columns, header_merit
from lambda_arena.engine import decode

_NO_TIME = ("", "null", "none", "nan", "nat", "na")
_ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass
class ListedSubmission:
    """One row of the list: who handed in, when, and how to find them in the download."""

    person: Person
    keys: set[str]  # that its sender may have in the download
    attachments: set[int]  # empty if the list does not say
    late: bool | None  # in the LMS's view
    is_draft: bool
    time: datetime | None = None
    clock: str = ""  # the time as written, if that names no zone


def read_submissions(path: Path, adapter: Adapter, zone: tzinfo | None) -> list[ListedSubmission]:
    """Read a CSV, xlsx or JSON list of hand-in times for a download that `adapter` sorted.

    Times that name no zone are in `zone`, or else in this machine's.
    """
    columns = Columns(_from_json(path) or read_table(path, header_merit))
    adapter.claim_times(columns)
    if columns.places.get("time", len(columns.titles)) >= len(columns.titles):
        wanted = f"{adapter.name} has them in {adapter.times_file}" if adapter.times_file else ""
        raise columns.lacks(path, f"submission times ({wanted or 'such as submitted_at'})")
    if not (columns.has_ids or "name" in columns.places):
        raise columns.lacks(path, "ids (such as user_id, id or email)")
    for place, title in enumerate(map(squashed, columns.titles)):
        if title in ("attachments", "assignmentid"):
            columns.places[title] = place
    entries, assignments = [], set()
    for line, row in columns.student_rows():
        if any(cell.strip() for cell in row[len(columns.titles) :]):
            raise ArenaError(f"{path}, row {line} has more cells than the header: quote its date")
        entry = ListedSubmission(
            columns.person(row),
            set(adapter.sender(columns, row)) - {""},
            {int(word) for word in columns.get(row, "attachments").split() if word.isdecimal()},
            _ANSWERS.get(columns.get(row, "late").lower()),
            adapter.is_draft(columns, row),
        )
        if squashed(written := columns.get(row, "time")) not in _NO_TIME:
            try:
                entry.time, entry.clock = _read_time(in_figures(written), zone)
            except ArenaError as error:
                raise ArenaError(f"{path}, row {line}: {error}") from None
        entries.append(entry)
        assignments.add(columns.get(row, "assignmentid"))
    if len(assignments - {""}) > 1:
        raise ArenaError(f"{path} covers several assignments: keep only this one's rows")
    if not any(entry.time for entry in entries):
        raise ArenaError(f"{path} gives nobody a time: is it another assignment's?")
    return entries


def _read_time(text: str, zone: tzinfo | None) -> tuple[datetime, str]:
    local, named = read_clock(text)
    if named:
        return read_instant(text, None, [str(zone)] if zone else []), ""
    # In the hour that comes twice, this takes the earlier one.
    return local.replace(tzinfo=zone) if zone else local.astimezone(), local.isoformat()


def _from_json(path: Path) -> Table | None:
    text = decode(path.read_bytes())[0].strip() if path.is_file() else ""
    text = text.removeprefix("while(1);")  # as a browser gets it
    if not text.startswith(("[", "{")):
        return None
    records: list[Any] = []
    try:
        while text:  # pages of an answer may follow one another
            page, end = json.JSONDecoder().raw_decode(text)
            if isinstance(page, dict):
                page = page.get("submissions", [page])
            records += page
            text = text[end:].lstrip(", \t\r\n")
        titles = list(dict.fromkeys(title for record in records for title in record.keys()))  # noqa: SIM118
    except (ValueError, RecursionError) as error:
        raise ArenaError(f"{path} is not whole JSON: {error}") from None
    except (TypeError, AttributeError):
        titles = []
    if not titles:
        raise ArenaError(f"{path} holds no list of submissions")
    return Table([titles, *([_cell(each.get(title)) for title in titles] for each in records)], 0)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return " ".join(str(each.get("id", "")) for each in value if isinstance(each, dict))
    return "" if value is None or isinstance(value, dict) else str(value)
