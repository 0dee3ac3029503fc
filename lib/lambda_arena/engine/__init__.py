"""From a student's files to scores. The grader and the hand-in check share this.

    read/     find the work among the files, and match its cells with the instructor's
    plan      prepare the test cells
    run/      run cells in another Python
    score     score one arrangement of the cells
    repair/   try other arrangements, where the notebook's layout may have cost marks

Other packages import from here, and not from the modules below. Start reading at `mark`.
"""

from lambda_arena.engine import notes
from lambda_arena.engine.plan import TestPlan, checks_in, tree_of, visible_plan
from lambda_arena.engine.read.encodings import decode
from lambda_arena.engine.read.finding import Found, find_work, may_be_work, may_hide_a_notebook
from lambda_arena.engine.read.layout import LayoutEntry, lay_out, notebook_file
from lambda_arena.engine.read.plain_tests import (
    PARAMETERS,
    PlainComparison,
    hook_call,
    last_name,
    plain_comparison,
)
from lambda_arena.engine.read.reading import (
    HAND_IN_CODE,
    Cell,
    Unreadable,
    Work,
    as_source,
    cell_from,
    cells_from,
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
from lambda_arena.engine.read.template import HIDDEN_FOLDER, Slot, Template, scripts_among
from lambda_arena.engine.read.titles import cell_titles, headings, title_of, with_titles
from lambda_arena.engine.read.written_answers import answer_variable, comment_blocks
from lambda_arena.engine.repair.attempts import mark
from lambda_arena.engine.run.environment import font_files, grading_environment
from lambda_arena.engine.run.prepared import (
    PreparedTest,
    Verdict,
    filename_of,
    job_for,
    report_output,
)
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
    "HAND_IN_CODE",
    "HIDDEN_FOLDER",
    "PARAMETERS",
    "Cell",
    "Definition",
    "Found",
    "Job",
    "LayoutEntry",
    "Marked",
    "PlainComparison",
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
    "cell_titles",
    "cell_tree",
    "cells_from",
    "check_call",
    "checks_in",
    "comment_blocks",
    "compile_cell",
    "decode",
    "filename_of",
    "find_work",
    "font_files",
    "grading_environment",
    "headings",
    "hook_call",
    "is_check",
    "is_notebook",
    "is_stub",
    "job_for",
    "last_name",
    "lay_out",
    "mark",
    "may_be_work",
    "may_hide_a_notebook",
    "names_in",
    "notebook_file",
    "notes",
    "parse_cell",
    "parse_work",
    "plain_comparison",
    "read_work",
    "report_output",
    "run_to_end",
    "scripts_among",
    "statements",
    "stopped_by",
    "title_of",
    "tree_of",
    "unpacked",
    "visible_plan",
    "with_titles",
    "without_our_data",
]
