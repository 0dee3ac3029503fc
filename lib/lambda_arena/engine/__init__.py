"""From a student's files to scores. The grader and the hand-in check share this.

    read/     find the work among the files, and match its cells with the instructor's
    plan      prepare the test cells
    run/      run cells in another Python
    score     score one arrangement of the cells
    repair/   try other arrangements, where the notebook's layout may have cost marks

Other packages import from here, and not from the modules below. Start reading at `mark`.
"""

from lambda_arena.engine import notes
from lambda_arena.engine.plan import TestPlan, checks_in, filename_of, tree_of, visible_plan
from lambda_arena.engine.read.encodings import decode
from lambda_arena.engine.read.finding import find_work, may_be_work, may_hide_a_notebook
from lambda_arena.engine.read.layout import LayoutEntry, lay_out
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
from lambda_arena.engine.read.statements import Definition, is_stub, statements
from lambda_arena.engine.read.syntax import (
    cell_tree,
    check_call,
    compile_cell,
    is_check,
    names_in,
    parse_cell,
)
from lambda_arena.engine.read.template import HIDDEN_FOLDER, Slot, Template
from lambda_arena.engine.read.written_answers import answer_variable, comment_blocks
from lambda_arena.engine.repair.attempts import mark
from lambda_arena.engine.run.environment import font_files, grading_environment
from lambda_arena.engine.run.prepared import PreparedTest, Verdict, job_for, report_output
from lambda_arena.engine.run.running import (
    CELL_RUNNER,
    Job,
    Session,
    Stopped,
    run_to_end,
    stopped_by,
)
from lambda_arena.engine.score import FATAL_ERRORS, Marked, Scorer, Step
from lambda_arena.engine.showing import unpacked, without_our_data

__all__ = [
    "CELL_RUNNER",
    "FATAL_ERRORS",
    "HIDDEN_FOLDER",
    "Cell",
    "Definition",
    "Job",
    "LayoutEntry",
    "Marked",
    "PreparedTest",
    "Scorer",
    "Session",
    "Slot",
    "Step",
    "Stopped",
    "Template",
    "TestPlan",
    "Unreadable",
    "Verdict",
    "Work",
    "answer_variable",
    "as_source",
    "cell_from",
    "cell_tree",
    "check_call",
    "checks_in",
    "comment_blocks",
    "compile_cell",
    "decode",
    "filename_of",
    "find_work",
    "font_files",
    "grading_environment",
    "is_check",
    "is_notebook",
    "is_stub",
    "job_for",
    "lay_out",
    "mark",
    "may_be_work",
    "may_hide_a_notebook",
    "names_in",
    "notes",
    "parse_cell",
    "parse_work",
    "read_work",
    "report_output",
    "run_to_end",
    "statements",
    "stopped_by",
    "tree_of",
    "unpacked",
    "visible_plan",
    "without_our_data",
]
