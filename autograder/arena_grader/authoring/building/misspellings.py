"""Slips in a test cell that the model answer never runs into, found by reading it."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from arena_grader.grading.planning import ModelFails
from lambda_arena.engine import Template, is_check, names_in, parse_cell


def refuse_misspellings(template: Template) -> None:
    """Raise ModelFails for a check that never runs, an assert that cannot fail, or a misspelt name."""
    code = {s: s.model or s.cell.source for s in template.slots if s.cell.kind == "code"}
    trees = {slot: tree for slot, text in code.items() if (tree := parse_cell(text, slot.name))}
    bound = {_bound_by(node) for tree in trees.values() for node in ast.walk(tree)}
    read = {name for tree in trees.values() for name in names_in(tree, ast.Load)}
    sees_all = "*" not in bound and len(trees) == len(code) and "%run" not in str(code.values())
    for slot, tree in trees.items():
        if slot.is_test:
            for slip in (
                *_idle_tests(tree, read),
                *(_unknown_names(tree, bound) if sees_all else ()),
            ):
                raise ModelFails(f"cell {slot.name}: {slip}")


def _idle_tests(tree: ast.Module, read: set[str]) -> Iterator[str]:
    for node in tree.body:
        match node:
            case ast.FunctionDef(name, ast.arguments(args=[ast.arg("test")]), decorator_list=[]):
                if name not in read:
                    yield f'{name} never runs: put @lambda_arena.check("...") above it'
    for each in ast.walk(tree):
        match each:
            case ast.Assert(ast.Tuple([_, _])):
                yield "assert (condition, hint) is always true: take the brackets away"


def _unknown_names(tree: ast.Module, bound: set[str]) -> Iterator[str]:
    """An assert's message, for one, is worked out only when a student fails it."""
    known = {*bound, *dir(builtins), "display", "get_ipython"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert) and node.msg and (unknown := names_in(node.msg) - known):
            yield f"an assert's message uses {min(unknown)!r}, which is not defined"
    # Code can make names that no reading finds, and a target may be a mere label: only near misses.
    for name in sorted({*names_in(tree), *_targets(tree)} - known):
        if close := get_close_matches(name, bound, n=1, cutoff=0.9):
            yield f"nothing is named {name!r}: did you mean {close[0]!r}?"


def _targets(tree: ast.Module) -> Iterable[str]:
    for check in filter(is_check, tree.body):
        for decorator in check.decorator_list:
            match decorator:
                case ast.Call(args=[ast.Constant(str(target)), *_]):
                    yield from filter(str.isidentifier, target.split("."))


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name | ast.Attribute):
        name = node.id if isinstance(node, ast.Name) else node.attr
        return name if isinstance(node.ctx, ast.Store) else ""
    name = getattr(node, "asname", "") or getattr(node, "name", "") or getattr(node, "arg", "")
    return str(name).partition(".")[0]
