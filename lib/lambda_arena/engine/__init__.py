"""From a student's files to scores. The grader and the hand-in check share this.

Other packages import from here, and not from the modules below.
"""

from lambda_arena.engine import notes
from lambda_arena.engine.model import ModelFails, run_model, sealed_exam, strict_scorer, why
from lambda_arena.engine.read.encodings import decode
from lambda_arena.engine.read.finding import find_work, may_be_work, may_hide_a_notebook
from lambda_arena.engine.read.layout import Entry, lay_out
from lambda_arena.engine.read.reading import (
    Cell,
    Unreadable,
    Work,
    as_source,
    cell_from,
    is_notebook,
    parse_work,
    read_work,
)
from lambda_arena.engine.read.statements import is_stub, statements
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.repair.attempts import mark
from lambda_arena.engine.repair.gathering import Step
from lambda_arena.engine.run.environment import font_files, grading_environment
from lambda_arena.engine.run.running import Job, Run, Session, Stopped, stopped_by
from lambda_arena.engine.score import Marked, Scorer
from lambda_arena.engine.sealed.comparisons import (
    is_check,
    names_in,
    parse_cell,
    sites_in,
    written_hints,
)
from lambda_arena.engine.sealed.exam import Exam, set_exam
from lambda_arena.engine.sealed.papers import HIDDEN_FOLDER
from lambda_arena.engine.showing import unpacked

__all__ = [
    "HIDDEN_FOLDER",
    "Cell",
    "Entry",
    "Exam",
    "Job",
    "Marked",
    "ModelFails",
    "Run",
    "Scorer",
    "Session",
    "Slot",
    "Step",
    "Stopped",
    "Template",
    "Unreadable",
    "Work",
    "as_source",
    "cell_from",
    "decode",
    "find_work",
    "font_files",
    "grading_environment",
    "is_check",
    "is_notebook",
    "is_stub",
    "lay_out",
    "mark",
    "may_be_work",
    "may_hide_a_notebook",
    "names_in",
    "notes",
    "parse_cell",
    "parse_work",
    "read_work",
    "run_model",
    "sealed_exam",
    "set_exam",
    "sites_in",
    "statements",
    "stopped_by",
    "strict_scorer",
    "unpacked",
    "why",
    "written_hints",
]
