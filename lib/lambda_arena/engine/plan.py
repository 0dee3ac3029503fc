"""A notebook's test cells, prepared once for all the submissions to it."""

import ast
from dataclasses import dataclass

from lambda_arena.engine.read.syntax import is_check, parse_cell
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.run.prepared import PreparedTest, filename_of, job_for
from lambda_arena.engine.run.running import Job
from lambda_arena.guard.limits import Limits

HURRIED_SHARE = 0.05


@dataclass(eq=False)
class TestPlan:
    """Each test cell in two forms. If nothing is hidden, the two are one."""

    limits: Limits
    whole: dict[Slot, PreparedTest]  # these decide the marks
    visible: dict[Slot, PreparedTest]  # as students have them
    hurried_seconds: float  # a check's time, once the work has been caught in endless loops

    @property
    def has_hidden_tests(self) -> bool:
        """Whether a run of the whole cells holds anything that a student must not see."""
        return self.whole is not self.visible


def visible_plan(template: Template, limits: Limits) -> TestPlan:
    """The plan for a handout, which has no hidden tests."""
    tests = {}
    for slot in template.tests:
        if tree := tree_of(template, slot, slot.shown):
            job = job_for(template, slot, tree, slot.shown, limits)
            checks = checks_in(template, tree)
            body = [node for node in tree.body if not _imports_library(node)]
            leaves_nothing = len(checks) == len(body) and "global" not in slot.shown
            tests[slot] = PreparedTest(slot, job, checks, leaves_nothing)
        else:
            tests[slot] = PreparedTest(slot, Job(slot.shown))  # it fails, and Python says why
    return TestPlan(limits, tests, tests, limits.check_seconds * HURRIED_SHARE)


def _imports_library(node: ast.stmt) -> bool:
    """Each folded cell of a handout does so for itself, so no other needs that."""
    return isinstance(node, ast.Import) and ast.unparse(node) == "import lambda_arena"


def tree_of(template: Template, slot: Slot, source: str) -> ast.Module | None:
    """Parse a test cell. As in a notebook, another cell's `__future__` import holds for it too."""
    tree = parse_cell(source, filename_of(slot))
    if tree and "__future__.annotations" in template.imports:
        tree.body.insert(0, ast.ImportFrom("__future__", [ast.alias("annotations")], 0))
    return tree


def checks_in(template: Template, tree: ast.Module) -> list[str]:
    """The names of a test cell's checks. A course without our library may have its own `check`."""
    return [node.name for node in tree.body if is_check(node) and template.uses_library]
