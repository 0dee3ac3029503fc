"""Proof that the model answer gets full marks and the blank gets none."""

import json
from functools import partial

from arena_grader.build.handout import Handout
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.sandbox.runner import Runner
from lambda_arena.handin.reading import cell_from
from lambda_arena.handin.running import error_of, run_to_end
from lambda_arena.handin.scoring import score_of
from lambda_arena.handin.template import Slot


def prove_marks(course: Course, handout: Handout) -> None:
    support = {
        n: c
        for n, c in handout.files.items()
        if not n.startswith(f"{LIBRARY}/") and n not in handout.sources
    }
    with Runner(course, handout.library, []) as runner:
        for name, source in handout.sources.items():
            sources = {
                cell.grade_id: cell.source for cell in map(cell_from, source.cells) if cell.grade_id
            }
            cells = [
                cell
                for cell in map(cell_from, json.loads(handout.files[name])["cells"])
                if cell.kind == "code"
            ]
            slots = [Slot(cell, cell.source) for cell in cells]
            model = [sources.get(slot.name, slot.shown) for slot in slots]
            blank = [
                slot.shown if slot.is_answer else text
                for slot, text in zip(slots, model, strict=True)
            ]
            for who, program, share in (("model answer", model, 1), ("blank", blank, 0)):
                results = run_to_end(partial(runner.session, support), program)
                for slot, outputs in zip(slots, results, strict=True):
                    where = f"{handout.assignment}, cell {slot.name or slot.cell.id}"
                    error = error_of(outputs)
                    why = (
                        f" ({error['ename']}: {' '.join(error['evalue'].split())[:160]})"
                        if error
                        else ""
                    )
                    if share and error and slot.name and not slot.is_test:
                        raise ArenaError(f"{where}: the model answer fails here{why}")
                    if slot.is_test and (score := score_of(slot, outputs)) != share * slot.points:
                        got = "too much" if score is None else f"{score:g}"
                        raise ArenaError(f"{where}: the {who} gets {got} of {slot.points:g}{why}")
                    if (
                        share
                        and slot.is_test
                        and any(each.get("name") == "stderr" for each in outputs)
                    ):
                        raise ArenaError(
                            f"{where}: the model answer writes to stderr, which nbgrader scores as 0"
                        )
