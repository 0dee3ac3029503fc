"""`arena export`"""

import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena_grader import api
from arena_grader.course import Course, printable
from arena_grader.formats.tables import for_excel


@dataclass
class Request:
    format: str | None = None
    output: Path | None = None
    by_method: bool = False
    template: Path | None = None
    column: str | None = None
    force: bool = False
    totals: bool = False


def export(course: Course, only: str | None, request: Request) -> None:
    done = api.export(course, only, **vars(request))
    for remark in done.remarks:
        print(printable(remark), file=sys.stderr)
    text = done.text.replace("\r\n", "\n")
    if request.output:
        print(f"Wrote {request.output}")
    elif request.format != "json" and _stdout_is_a_file():
        sys.stdout.write(for_excel(text))
    else:  # a program at the end of a pipe is better off without Excel's mark
        sys.stdout.write(text)


def _stdout_is_a_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False
