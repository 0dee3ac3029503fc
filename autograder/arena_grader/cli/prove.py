"""`arena prove`: test the checks."""

import json
import textwrap
from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.authoring.proving.mutants import Mutant
from arena_grader.authoring.proving.prove import Proof
from arena_grader.cli.options import add_assignment, add_jobs
from arena_grader.course import ArenaError, Course
from arena_grader.course.catalogue import Answer
from lambda_arena.checks.failure import Hint


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    add_jobs(parser)


def run(args: Namespace) -> None:
    """Print what each assignment's checks miss, and fail if they miss anything."""
    course = Course(args.course)
    weak = []
    for name in course.assignments(args.id):
        (proof,) = api.prove(course, name, args.jobs)
        _show_mutants(proof)
        _show_answers(proof)
        if proof.silent_hints:
            print(f"  Hints that never fired: {', '.join(map(_brief, proof.silent_hints))}")
        if not proof.holds:
            weak.append(name)
    if weak:
        raise ArenaError(f"the checks of {', '.join(weak)} need work")


def _show_mutants(proof: Proof) -> None:
    caught, survivors = sum(map(bool, proof.mutants.values())), proof.survivors
    print(
        f"{proof.assignment}: {len(proof.mutants)} mutants, {caught} caught, "
        f"{len(proof.mutants) - caught - len(survivors)} marked as equivalent, "
        f"{len(survivors)} with full marks ({proof.seconds:.0f} s)"
    )
    for mutant in survivors:
        print(f"\n  {proof.titles.get(mutant.target, mutant.target)}")
        print(_prefixed(mutant.was, "  - "), _prefixed(mutant.now, "  + "), sep="\n")
    if survivors:
        print(
            "\n  Add a check that tells each from the model answer. Where no input can, say so in "
            f"catalogue/{proof.assignment}.toml:\n\n{_prefixed(_mark_for(survivors[0]), '    ')}\n"
        )
    for mark in proof.idle_marks:
        print(f"  Marked as equivalent, but no such mutant survives: {mark.target}, `{mark.now}`")


def _mark_for(mutant: Mutant) -> str:
    fields = {"target": mutant.target, "was": mutant.was, "now": mutant.now, "why": "..."}
    lines = [f"{key} = {json.dumps(text, ensure_ascii=False)}" for key, text in fields.items()]
    return "\n".join(["[[equivalent]]", *lines])


def _show_answers(proof: Proof) -> None:
    if not proof.answers:
        print(f"  No answers to try: right and wrong ones go in catalogue/{proof.assignment}.toml")
        return
    wrong = sum(bool(answer.mistake) for answer in proof.answers)
    right = len(proof.answers) - wrong
    print(
        f"  {wrong - len(proof.wrong_that_pass)} of {wrong} wrong answers lose marks, and "
        f"{right - len(proof.right_that_fail)} of {right} right ones get full marks"
    )
    for answer in proof.wrong_that_pass:
        _show_answer(answer, f"is wrong ({answer.mistake}), but gets full marks")
    for answer in proof.right_that_fail:
        cell, report = next(iter(proof.answers[answer].items()))
        facts = [f"{k} {v}" for k, v in report.items() if k in ("expected", "actual", "error")]
        _show_answer(
            answer, f"is right, but fails {', '.join([proof.titles.get(cell, cell), *facts])}"
        )
    if explored := [found for answer, found in proof.examples.items() if answer.mistake]:
        print(f"  {sum(map(bool, explored))} of {len(explored)} wrong answers get an example")
    for answer in proof.right_but_refuted:
        example = _prefixed(getattr(proof.examples[answer], "session", ""), "    ")
        _show_answer(answer, f"is right, but differs on an example:\n{example}\n  Its code is")
    for answer, hint in proof.misdiagnosed.items():
        _show_answer(answer, f"should get the hint {answer.mistake}, not {_brief(hint or 'none')}")


def _show_answer(answer: Answer, verdict: str) -> None:
    print(f"  This {answer.target} {verdict}:\n{_prefixed(answer.body.strip(), '      ')}")


def _prefixed(text: str, prefix: str) -> str:
    return textwrap.indent(text, prefix, lambda line: True)


def _brief(hint: Hint) -> str:
    words = hint if isinstance(hint, str) else hint[0] or hint[1]
    return f'"{textwrap.shorten(words, 50, placeholder=" ...")}"' if " " in words else words
