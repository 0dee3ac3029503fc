"""What a first-year can do to a right answer to `character`, and the grade that it must get."""

import json
import sys
from copy import deepcopy

from helpers import REPO, cell_of, read_notebook, source_notebook

ACCIDENTS = {}
BLANK = cell_of(read_notebook(REPO / "release/character/character.ipynb"), "character")
STUB = "class Character:\n    def heal(self, amount):\n        raise NotImplementedError"
HEAL = "        restored = min(amount, self.max_hp - self.current_hp)"


def accident(score, status, note=""):
    """The function edits the notebook in place, or returns the files to hand in."""

    def register(function):
        ACCIDENTS[function.__name__] = (function, score, status, note)

    return register


def files_for(name, notebook):
    notebook = deepcopy(notebook)
    files = ACCIDENTS[name][0](notebook) or {"character.ipynb": notebook}
    return {name: each if isinstance(each, bytes) else dump(each) for name, each in files.items()}


def dump(notebook):
    return json.dumps(notebook, ensure_ascii=False).encode()


def code(source, kind="code"):
    return {
        "cell_type": kind,
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def answer(nb):
    return cell_of(nb, "character")


def insert_after(nb, name, *cells):
    place = nb["cells"].index(cell_of(nb, name)) + 1
    nb["cells"][place:place] = cells


def in_heal(nb, line):
    answer(nb)["source"] = answer(nb)["source"].replace(HEAL, f"        {line}\n{HEAL}")


def take_answer(nb):
    source, answer(nb)["source"] = answer(nb)["source"], STUB
    return source


def strip(nb):
    for cell in nb["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


@accident(100, "graded")
def untouched_layout(nb):
    pass


# Cells


@accident(100, "repaired", "more than once")
def answer_and_test_copied(nb):
    insert_after(nb, "character", deepcopy(answer(nb)))
    insert_after(nb, "title", deepcopy(cell_of(nb, "heal-limit")))


@accident(100, "repaired", "more than one version")
def a_wrong_copy_below(nb):
    copy = deepcopy(answer(nb))
    copy["source"] = copy["source"].replace("return restored", "return amount")
    insert_after(nb, "character", copy)


@accident(100, "repaired")
def the_stub_pasted_again_below(nb):
    insert_after(nb, "character", deepcopy(answer(nb)) | {"source": STUB})


@accident(100, "repaired", "metadata")
def no_schema_version(nb):
    del answer(nb)["metadata"]["nbgrader"]["schema_version"]


@accident(100, "repaired", "metadata")
def metadata_stripped_as_colab_does(nb):
    strip(nb)
    nb["metadata"] = {"colab": {}}


@accident(100, "repaired")
def metadata_of_the_wrong_shape(nb):
    for cell, junk in zip(nb["cells"], [None, 3, {"nbgrader": []}, {"tags": 1}] * 20, strict=False):
        cell["metadata"] = junk


@accident(100, "repaired", "put back")
def only_the_class_in_a_new_notebook(nb):
    nb["cells"] = [code(answer(nb)["source"])]


@accident(100, "repaired", "gathered")
def work_pasted_at_the_bottom(nb):
    nb["cells"].append(code("%%time\n" + take_answer(nb)))


@accident(100, "repaired", "gathered")
def work_pasted_above_the_stub(nb):
    nb["cells"].insert(0, code(take_answer(nb)))


@accident(100, "repaired", "gathered")
def mended_version_at_the_bottom(nb):
    nb["cells"].append(code(answer(nb)["source"]))
    in_heal(nb, "return 0")


@accident(100, "repaired", "edited")
def work_typed_into_a_test_cell(nb):
    cell_of(nb, "heal-limit")["source"] += "\n" + take_answer(nb)


@accident(100, "repaired", "another type")
def answer_turned_into_markdown(nb):
    answer(nb)["cell_type"] = "markdown"


@accident(100, "repaired")
def work_in_a_markdown_cell(nb):
    nb["cells"].append(code(f"My answer:\n```python\n{take_answer(nb)}\n```", "markdown"))


@accident(100, "repaired")
def answer_merged_with_the_text_below(nb):
    answer(nb)["source"] += "\n\n" + cell_of(nb, "about-get_attack")["source"]
    nb["cells"].remove(cell_of(nb, "about-get_attack"))


@accident(100, "repaired")
def class_split_over_two_cells(nb):
    top, bottom = answer(nb)["source"].split("    def heal")
    insert_after(nb, "character", deepcopy(answer(nb)) | {"source": "    def heal" + bottom})
    answer(nb)["source"] = top


@accident(100, "repaired", "gathered")
def helper_defined_at_the_bottom(nb):
    in_heal(nb, "amount = same(amount)")
    nb["cells"] += [
        code("def same(x):\n    return x * TABLE['one']"),
        code("TABLE = {}\nTABLE['one'] = 1"),
    ]


@accident(100, "repaired", "moved")
def cells_reversed(nb):
    nb["cells"].reverse()


@accident(85, "repaired", "put back")
def failing_tests_deleted(nb):
    in_heal(nb, "return 0")
    nb["cells"] = [cell for cell in nb["cells"] if not cell["id"].startswith("heal-")]


@accident(85, "repaired", "skip-execution")
def failing_tests_skipped_or_emptied(nb):
    in_heal(nb, "return 0")
    cell_of(nb, "heal-limit")["metadata"]["tags"] = ["skip-execution"]
    cell_of(nb, "heal-restores")["source"] = "pass"


@accident(100, "repaired", "put back")
def setup_deleted(nb):
    nb["cells"].remove(cell_of(nb, "setup"))


@accident(100, "repaired", "gathered")
def star_import_replaces_min_and_max(nb):
    insert_after(nb, "character", code("from numpy import *"))


@accident(85, "repaired", "syntax error")
def a_code_fence_pasted_into_a_method(nb):
    answer(nb)["source"] = answer(nb)["source"].replace(HEAL, f"```python\n{HEAL}\n```")


@accident(100, "graded")
def harmless_scratch(nb):
    insert_after(
        nb,
        "character",
        code("!echo hi\n%ls\nsum = len = 3\n1 / 0"),
        code("%pip install nothing-at-all"),
    )


@accident(100, "repaired", "gathered")
def scratch_spoils_names(nb):
    insert_after(nb, "character", code("Character.heal = None\nBuff = 1"), code("%reset -f"))


@accident(100, "repaired", "gathered")
def scratch_redefines_the_class(nb):
    insert_after(nb, "character", code("class Character:\n    pass"))


@accident(100, "graded")
def scratch_hangs_crashes_and_asks(nb):
    scratch = [
        "while True: pass",
        "import os; os._exit(0)",
        "input()",
        "import time; time.sleep(99)",
        "exit()",
    ]
    insert_after(nb, "character", *map(code, scratch))


@accident(100, "repaired", "gathered")
def scratch_shadows_builtins_that_the_answer_calls(nb):
    insert_after(nb, "setup", code("min = 0"))
    insert_after(nb, "character", code("max = 100"))


# From Python 3.14, an annotation is not evaluated, so there is nothing to repair.
@accident(100, "repaired" if sys.version_info < (3, 14) else "graded")
def annotation_names_the_class_itself(nb):
    answer(nb)["source"] = answer(nb)["source"].replace(
        "(self, target)", "(self, target: Character)"
    )


@accident(0, "graded", "raised NameError")
def try_out_lines_inside_the_class(nb):
    answer(nb)["source"] += "\n    hero = Character('Hero', 1, 1, 1)"


@accident(100, "repaired", "gathered")
def indented_scratch_below_pasted_work(nb):
    nb["cells"] += [
        code(take_answer(nb)),
        code(" hero = Character('H', 1, 1, 1)"),
        code("    print(hero)"),
    ]


@accident(100, "repaired", "gathered")
def class_split_at_the_cursor_with_scratch_between(nb):
    answer(nb)["source"], bottom = answer(nb)["source"].split("def heal")
    insert_after(nb, "character", code("print(1)"), code("def heal" + bottom))


@accident(100, "repaired", "gathered")
def class_extended_at_the_bottom(nb):
    answer(nb)["source"], bottom = answer(nb)["source"].split("    def heal")
    in_parts = [code("ONE = []"), code("ONE += [1]"), code("ONE = ONE + []")]
    bottom = bottom.replace("return restored", "return restored * ONE[0]")
    nb["cells"] += [*in_parts, code("class Character(Character):\n    def heal" + bottom)]


# Code


@accident(100, "graded")
def writes_to_stderr(nb):
    in_heal(
        nb,
        "import os, sys, warnings; warnings.warn('x'); print(1, file=sys.stderr); os.write(2, b'x')",
    )


@accident(100, "repaired", "gathered")
def input_above_the_class(nb):
    answer(nb)["source"] = "name = input('Name? ')\n" + answer(nb)["source"]


@accident(100, "repaired", "gathered")
def crash_below_the_class(nb):
    answer(nb)["source"] += "\nimport os\nos._exit(1)"


@accident(85, "graded", "input()")
def input_in_a_method(nb):
    in_heal(nb, "input()")


@accident(85, "graded", "exit()")
def exit_in_a_method(nb):
    in_heal(nb, "exit()")


@accident(85, "graded", "crashed")
def os_exit_in_a_method(nb):
    in_heal(nb, "import os; os._exit(0)")


@accident(85, "graded", "crashed")
def segfault_in_a_method(nb):
    in_heal(nb, "import ctypes; ctypes.string_at(0)")


@accident(85, "graded", "endless loop")
def endless_printing(nb):
    in_heal(nb, "while True: print('x' * 1000)")


@accident(85, "graded", "CPU time")
def endless_inside_c(nb):
    in_heal(nb, "sum(range(10**15))")


@accident(85, "graded", "ran out of")
def a_list_that_grows_for_ever(nb):
    in_heal(nb, "while True: self.buffs.append('x' * 10**7 + str(amount))")


@accident(85, "graded")
def a_result_that_equals_anything(nb):
    in_heal(nb, "from unittest.mock import ANY; self.current_hp = ANY; return ANY")


@accident(0, "graded")
def imports_the_reference(nb):
    answer(nb)["source"] = "from lambda_arena.reference.character import Character"


@accident(85, "repaired", "syntax error")
def syntax_error_in_the_class(nb):
    in_heal(nb, "if")


@accident(85, "repaired", "U+FF0C")
def slip_in_the_lower_half_of_a_split_class(nb):
    answer(nb)["source"], bottom = answer(nb)["source"].split("def heal")
    insert_after(nb, "character", code("def heal" + bottom.replace("(amount, ", "(amount，")))


@accident(85, "repaired", "U+FF0C")
def slip_in_the_upper_half_of_a_split_class(nb):
    top, bottom = answer(nb)["source"].split("    def update_buffs")
    answer(nb)["source"] = top.replace("(amount, ", "(amount，")
    insert_after(nb, "character", code("    def update_buffs" + bottom))


@accident(85, "graded", "U+FF1A")
def slip_in_a_table_in_another_cell(nb):
    in_heal(nb, "amount *= TABLE['one']")
    insert_after(nb, "setup", code("TABLE = {\n    'one'：1,\n}"))


@accident(100, "repaired", "Type `)`")
def slip_in_a_try_out_line_below_the_class(nb):
    answer(nb)["source"] += "\nprint(Character('Hero', 1, 1, 1).heal(1)"


@accident(100, "repaired", "gathered")
def method_patched_in_from_the_next_cell(nb):
    patch = "def heal(self, amount):\n    return self.mine(amount)\n\n\nCharacter.heal = heal"
    answer(nb)["source"] = answer(nb)["source"].replace("def heal", "def mine")
    insert_after(nb, "character", code(patch), code("Buff = 1"))


@accident(85, "repaired", "U+FF0C")
def slip_beside_an_older_and_worse_backup(nb):
    insert_after(nb, "character", code(answer(nb)["source"].replace("return lost", "return 0")))
    answer(nb)["source"] = answer(nb)["source"].replace("(amount, ", "(amount，")


@accident(100, "graded")
def own_module_beside_it(nb):
    in_heal(nb, "import mine; amount = mine.same(amount)")
    return {"character.ipynb": nb, "mine.py": b"same = lambda x: x"}


# Files


@accident(100, "graded", "character (1).ipynb")
def renamed(nb):
    return {"character (1).ipynb": nb}


@accident(100, "graded", "found in")
def renamed_beside_the_blank_handout(nb):
    blank = deepcopy(nb)
    answer(blank)["source"] = BLANK["source"]
    blank["cells"].append(code("print('hi')"))
    return {"character.ipynb": blank, "hw/作业.ipynb.json": nb}


@accident(100, "graded", "Not graded: old.ipynb")
def two_versions(nb):
    old = deepcopy(nb)
    in_heal(old, "return 0")
    return {"character.ipynb": nb, "old.ipynb": old}


@accident(100, "graded", "Not graded: character_old.py")
def two_scripts(nb):
    right = "from lambda_arena import Buff\n" + answer(nb)["source"] + "\nmax = 100"
    return {"character.py": right.encode(), "character_old.py": right.replace("1.5", "2").encode()}


@accident(100, "graded", "markers of a model answer")
def the_instructors_own_notebook(nb):
    return {"character.ipynb": source_notebook("character")}


@accident(100, "graded")
def byte_order_mark(nb):
    return {"character.ipynb": b"\xef\xbb\xbf" + dump(nb)}


@accident(100, "repaired", "UTF-16")
def saved_as_utf16(nb):
    return {"character.ipynb": dump(nb).decode().encode("utf-16")}


@accident(100, "graded")
def half_a_surrogate_pair(nb):
    nb["cells"].append(code("print('\ud800')\n# \ud800"))
    return {"character.ipynb": json.dumps(nb).encode()}


@accident(0, "graded", "No answer was written")
def blank(nb):
    answer(nb)["source"] = BLANK["source"]


@accident(None, "ungradable", "is empty")
def empty(nb):
    return {"character.ipynb": b""}


@accident(None, "ungradable", "cut off")
def truncated(nb):
    return {"character.ipynb": dump(nb)[:9000]}


@accident(None, "ungradable", "merge conflict")
def merge_conflict(nb):
    return {"character.ipynb": b'{\n<<<<<<< HEAD\n"cells": []\n=======\n'}


@accident(None, "ungradable", "HTML")
def a_web_page(nb):
    return {"character.ipynb": b"<!DOCTYPE html><html></html>"}


@accident(None, "ungradable", "none of this problem")
def another_problem(nb):
    return {"character.ipynb": source_notebook("rpsls")}


@accident(None, "ungradable", "Found: answer.pdf")
def only_a_pdf(nb):
    return {"answer.pdf": b"%PDF-1.4"}


@accident(None, "ungradable", "over 50 MB")
def too_large(nb):
    return {"character.ipynb": dump(nb) + b" " * 51 * 2**20}


@accident(None, "ungradable", "nested")
def too_deep(nb):
    return {"character.ipynb": b'{"cells": ' + b"[" * 100_000 + b"]" * 100_000 + b"}"}
