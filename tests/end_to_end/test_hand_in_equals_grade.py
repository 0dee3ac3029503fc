"""On the visible checks, the hand-in check and `arena grade` give any file the same score."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from random import Random

from accidents import ACCIDENTS, files_for
from arena_grader.course import regions
from arena_grader.course.synthetic import catalogue, solve
from handouts import Unzipped
from helpers import arena, edit_source, exported, score, source_notebook, submit

CASES = int(os.environ.get("ARENA_HAND_IN_CASES", "8"))
# These wait for a limit, or fill memory or the disk. test_hand_in.py tries the limits.
SLOW = re.compile("hangs|endless|for_ever|too_large")


def odd_work(course, rng):
    """Two answers from the catalogue, then two accidents: the story, and the files."""
    answers = [each for each in catalogue("character") if each.mistake != "endless-loop"]
    names = sorted(name for name in ACCIDENTS if not SLOW.search(name))
    while True:
        chosen, (first, second) = rng.sample(answers, 2), rng.sample(names, 2)
        notebook = deepcopy(solve(course, "character", chosen))
        try:
            if ACCIDENTS[first][0](notebook) is None:
                return f"{first}, {second}, {chosen}", files_for(second, notebook)
        except (StopIteration, KeyError, ValueError, TypeError):
            continue  # the first accident took away what the second one edits


def remove_hidden_tests(course):
    for cell in source_notebook("character")["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade"):
            visible = regions.without_hidden_tests(course, cell["source"])
            edit_source(course, "character", cell["id"], lambda _, visible=visible: visible)
    arena("build", "character", "--course", course.root)


def test_damaged_and_odd_work(built, course, tmp_path):
    remove_hidden_tests(course)

    def check_and_hand_in(seed):
        story, files = odd_work(built, Random(seed))
        check = Unzipped(built, tmp_path / str(seed))
        status, said = check(files)
        name = re.search("Checked (.+), as saved", said)[1]
        submit(course, f"s{seed}", "character", (check.folder / name).read_bytes(), name)
        return story, status, said

    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(check_and_hand_in, range(CASES)))
    arena("grade", "--course", course.root)
    rows = exported(course, "character")
    promised, given = {}, {}
    for seed, (story, status, said) in enumerate(verdicts):
        shown = re.search(r"Visible tests: ([\d.]+) of", said)
        promised[story] = float(shown[1]) if shown else None
        given[story] = score(rows[f"s{seed}"])
        assert status == 1 or given[story] == 100, story
    assert promised == given
    assert len(set(given.values())) > 2
