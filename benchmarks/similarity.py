"""How many planted copies `arena similar` finds, and how many honest pairs it lists.

The classes are synthetic. Each honest student takes each method from catalogue/, independently. In a
"varied" class they then add habits of their own: temporary variables, prints and guards.
"""

import argparse
import ast
import json
import shutil
import tempfile
import time
from itertools import islice
from pathlib import Path
from random import Random

from arena_grader import api
from arena_grader.course.synthetic import synthetic_work
from arena_grader.formats.files import write_file

PLANTED = 5  # copies of each kind in a class
WORDS = ["debug", "here", "value", "now", "check", "before", "after", "got", "test", "result"]


def functions(tree: ast.AST) -> list[ast.FunctionDef]:
    """List the functions that a student writes."""
    found = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return [node for node in found if not node.name.startswith("__")]


def add_habits(tree: ast.Module, rng: Random) -> None:
    """Write each function in one student's own way."""
    prints, guards, temporaries = rng.random() < 0.3, rng.random() < 0.3, rng.random()
    for function in functions(tree):
        argument = function.args.args[-1].arg if function.args.args else "None"
        for statement in list(function.body):
            parts = [
                (parent, field, part)
                for parent in ast.walk(statement)
                for field, part in ast.iter_fields(parent)
                if isinstance(part, ast.Call | ast.BinOp | ast.Compare)
            ]
            if parts and not hasattr(statement, "body") and rng.random() < temporaries:
                parent, field, part = rng.choice(parts)
                setattr(parent, field, ast.Name("part"))
                named = ast.parse(f"part = {ast.unparse(part)}").body[0]
                function.body.insert(function.body.index(statement), named)
        if prints and rng.random() < 0.5:
            function.body[1:1] = ast.parse(f"print({rng.choice(WORDS)!r}, {argument})").body
        if guards and rng.random() < 0.5:
            test = rng.choice([f"{argument} is None", f"not {argument}", f"{argument} == None"])
            way_out = rng.choice(["return 0", "return", "raise ValueError"])
            function.body[1:1] = ast.parse(f"if {test}: {way_out}").body


def disguise(tree: ast.Module, rng: Random) -> None:
    """Rename every variable, swap the sides of each sum, and shuffle the methods."""
    for function in functions(tree):
        nodes = list(ast.walk(function))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
        own |= {
            n.id for n in nodes if isinstance(getattr(n, "ctx", 0), ast.Store) and hasattr(n, "id")
        }
        names = {name: f"{rng.choice(WORDS)}_{n}" for n, name in enumerate(sorted(own | {"part"}))}
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = names.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = names.get(node.arg, node.arg)
            elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
                node.left, node.right = node.right, node.left
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            rng.shuffle(node.body)


def answer_cells(notebook: dict) -> list[dict]:
    """List the cells that a student fills in."""
    return [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]


def make_class(course: api.Course, name: str, count: int, is_varied: bool, seed: int) -> None:
    """Fill submitted/. `whole-7` copies all of `7`'s work, and `half-8` half of `8`'s."""
    rng, works = Random(seed), {}
    for number, work in enumerate(islice(synthetic_work(course, name, seed), count)):
        trees = [ast.parse(cell["source"]) for cell in answer_cells(work)]
        for tree in trees if is_varied else []:
            add_habits(tree, rng)
        works[str(number)] = work, trees
    students = rng.sample(sorted(works), 4 * PLANTED)
    for place, (source, copier) in enumerate(zip(students[::2], students[1::2], strict=True)):
        kind = "whole" if place < PLANTED else "half"
        work, trees = works.pop(copier)
        theirs = [ast.parse(ast.unparse(tree)) for tree in works[source][1]]
        originals = {each.name: each for tree in theirs for each in functions(tree)}
        own = [each for tree in trees for each in functions(tree) if each.name in originals]
        for function in own if kind == "whole" else rng.sample(own, len(own) // 2):
            function.body = originals[function.name].body
        trees = [ast.parse(ast.unparse(tree)) for tree in trees]
        for tree in trees:
            disguise(tree, rng)
        works[f"{kind}-{source}"] = work, trees
    shutil.rmtree(course.submitted, ignore_errors=True)
    for student, (work, trees) in works.items():
        for cell, tree in zip(answer_cells(work), trees, strict=True):
            cell["source"] = ast.unparse(tree)
        write_file(course.submitted / student / name / f"{name}.ipynb", json.dumps(work).encode())


def main() -> None:
    """Print a line for each kind and size of class."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="character")
    parser.add_argument("--counts", type=int, nargs="+", default=[40, 300, 1000])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        course = api.init(Path(scratch, "course"))
        api.build(course, args.assignment)
        for is_varied, count in ((v, n) for v in (False, True) for n in args.counts):
            found, seconds = {"whole": 0, "half": 0, "honest": 0}, 0.0
            for seed in args.seeds:
                make_class(course, args.assignment, count, is_varied, seed)
                start = time.process_time()
                pairs = api.similar(course, args.assignment).pairs
                seconds = max(seconds, time.process_time() - start)
                for pair in pairs:
                    kind, _, source = pair.second.partition("-")
                    found[kind if source == pair.first else "honest"] += 1
            planted = PLANTED * len(args.seeds)
            print(
                f"{'varied' if is_varied else 'catalogue':9} {count:5} students: "
                f"whole copies {found['whole']}/{planted}, half copies {found['half']}/{planted}, "
                f"honest pairs {found['honest']}, at most {seconds:.1f} s of CPU",
                flush=True,
            )


if __name__ == "__main__":
    main()
