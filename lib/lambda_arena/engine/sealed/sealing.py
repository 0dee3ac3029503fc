"""Cut the expected values out of hidden checks, and whatever served only to make them."""

import ast
from collections.abc import Callable
from contextlib import suppress

from lambda_arena.engine.sealed.comparisons import Site, is_check, names_in
from lambda_arena.engine.sealed.foresight import Foreseen

_CLAIMING = {"equal": "_claim", "close": "_claim_measure", "about": "_claim_count"}


def number(site: Site) -> None:
    """Have the comparison say which one it is."""
    site.call.keywords.append(ast.keyword("_site", ast.Constant(site.number)))


def cut(site: Site) -> None:
    """Have it report its value, and compare nothing."""
    assert isinstance(site.call.func, ast.Attribute)
    site.call.func.attr = _CLAIMING[site.method]
    site.call.args, site.call.keywords = [site.actual, ast.Constant(site.number)], []


def sweep(tree: ast.Module, foreseen: Foreseen, is_used_elsewhere: Callable[[str], bool]) -> None:
    """Remove the variables, helpers and table columns that nothing reads any more."""
    for check in filter(is_check, tree.body):
        _sweep_scope(check, foreseen, lambda name: False)
    _sweep_scope(tree, foreseen, is_used_elsewhere)


def sources_of(site: Site, tree: ast.Module) -> set[str]:
    """The names from which a comparison's expected value is made, directly or not."""
    expected = site.arguments.get("expected")
    names = names_in(expected) if expected else set()
    scopes = [site.check, *(node for node in tree.body if not is_check(node))]
    makers = [
        (_only_sets(node), names_in(node.iter if isinstance(node, ast.For) else node, ast.Load))
        for scope in scopes
        for node in ast.walk(scope)
        if isinstance(node, ast.stmt)
    ]
    while more := {name for made, read in makers if made & names for name in read} - names:
        names |= more
    return names


def is_out_of_sight(site: Site, tree: ast.Module) -> bool:
    """Whether no variable still holds what this cut comparison expects."""
    expected = site.arguments.get("expected")
    while isinstance(expected, ast.Subscript | ast.Attribute):
        expected = expected.value
    if not isinstance(expected, ast.Name):
        return True
    outside_checks = [node for node in tree.body if not is_check(node)]
    return not any(expected.id in names_in(scope) for scope in (site.check, *outside_checks))


def _sweep_scope(
    scope: ast.Module | ast.FunctionDef, foreseen: Foreseen, is_kept: Callable[[str], bool]
) -> None:
    def is_read(name: str) -> bool:
        return name in read or is_kept(name)

    shared = {
        name for node in ast.walk(scope) if isinstance(node, ast.Global) for name in node.names
    }
    while True:
        before, read = ast.dump(scope), _names_read(scope, is_kept) | shared
        _sweep_block(scope.body, foreseen, is_read)
        if ast.dump(scope) == before:
            return


def _names_read(scope: ast.Module | ast.FunctionDef, is_kept: Callable[[str], bool]) -> set[str]:
    """Not counting helpers that nothing else calls, such as one that only calls itself."""
    helpers = [n for n in scope.body if isinstance(n, ast.FunctionDef) and not n.decorator_list]
    read = {name for node in scope.body if node not in helpers for name in names_in(node, ast.Load)}
    while called := [each for each in helpers if each.name in read or is_kept(each.name)]:
        read.update(*(names_in(each, ast.Load) for each in called))
        helpers = [each for each in helpers if each not in called]
    return read


def _sweep_block(block: list[ast.stmt], foreseen: Foreseen, is_read: Callable[[str], bool]) -> None:
    for place, node in enumerate(block):
        if node in foreseen.impure or is_check(node) or _may_change_something(node):
            continue
        if isinstance(node, ast.For | ast.If):
            if isinstance(node, ast.For) and len(foreseen.rows.get(node, ())) == 1:
                _drop_columns(node, foreseen, is_read)
            _sweep_block(node.body, foreseen, is_read)
            _sweep_block(node.orelse, foreseen, is_read)
        elif (names := _only_sets(node)) and not any(map(is_read, names)):
            block[place] = ast.copy_location(ast.Pass(), node)


def _may_change_something(node: ast.stmt) -> bool:
    """As `wanted = row.pop()` does."""
    calls = [each.func for each in ast.walk(node) if isinstance(each, ast.Call)]
    names = {getattr(call, "attr", "") or getattr(call, "id", "") for call in calls}
    return isinstance(node, ast.Assign) and bool(
        names & {"pop", "popitem", "popleft", "setdefault", "next"}
    )


def _only_sets(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        return {node.name}
    targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
    parts = [part for target in filter(None, targets) for part in ast.walk(target)]
    if any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts):
        return set()
    return {part.id for part in parts if isinstance(part, ast.Name)}


def _drop_columns(loop: ast.For, foreseen: Foreseen, is_read: Callable[[str], bool]) -> None:
    """`for x, wanted in cases` becomes a loop over the values of x alone."""
    if not isinstance(loop.target, ast.Tuple | ast.List):
        return
    columns = loop.target.elts
    kept = [not isinstance(each, ast.Name) or is_read(each.id) for each in columns]
    if all(kept) or any(isinstance(each, ast.Starred) for each in columns):
        return
    with suppress(ValueError, SyntaxError, TypeError):  # the table is not plain data
        rows = [
            tuple(value for value, keep in zip(row, kept, strict=True) if keep)
            for row in foreseen.rows[loop][0]
        ]
        table = ast.parse(repr(rows), mode="eval").body
        if ast.literal_eval(table) == rows:
            loop.iter, foreseen.rows[loop] = table, [list(rows)]
            loop.target.elts = [each for each, keep in zip(columns, kept, strict=True) if keep]
