from arena_grader.course.synthetic import solve
from helpers import arena, exported, score, submit


def test_slots_and_frozen_classes_can_be_pinned(course):
    notebook = solve(course, "character")
    answer = next(cell for cell in notebook["cells"] if cell["id"] == "character")
    slots = (
        '    __slots__ = ("name", "max_hp", "current_hp", "base_attack", "base_defense", "buffs")\n'
    )
    answer["source"] = answer["source"].replace("    def __init__", slots + "    def __init__")
    submit(course, "ada", "character", notebook)
    arena("grade", "--course", course.root)
    assert score(exported(course, "character")["ada"]) == 100
