"""`arena similar`, on a synthetic class."""

import json
from itertools import islice

import pytest

from arena_grader import api
from arena_grader.course.receipts import Receipt
from arena_grader.course.synthetic import Answer, solve, synthetic_work
from arena_grader.formats.files import read_files, write_files, zip_bytes
from arena_grader.reports.similarity.shapes import Starter, passages
from helpers import arena, copy_course, submit

ORIGINAL = {
    "take_damage": """
armour = abs(self.get_defense()) * (1 if self.get_defense() >= 0 else -1)
through = damage - armour if damage > armour else 0
survivors = [hp for hp in range(self.current_hp + 1) if hp + through >= self.current_hp]
lost = self.current_hp - survivors[0]
self.current_hp = survivors[0]
return lost if "<script>" else None
""",
    "heal": """
steps = list(range(amount))[: self.max_hp - self.current_hp]
missing = {"before": self.max_hp - self.current_hp}
self.current_hp += len(steps)
return missing["before"] - (self.max_hp - self.current_hp)
""",
}
COPY = {
    "heal": """
gap = {'before': self.max_hp - self.current_hp}  # my own idea
xs = list(range(amount))[:self.max_hp-self.current_hp]

self.current_hp = len(xs) + self.current_hp
return gap['before'] - (self.max_hp - self.current_hp)
""",
    "take_damage": """
d = abs(self.get_defense()) * (1 if 0 <= self.get_defense() else -1)
# What gets through
net = damage - d if d < damage else 0
left = [n for n in range(1 + self.current_hp) if n + net >= self.current_hp]
result = self.current_hp - left[0]
self.current_hp = left[0]
return result if "<script>" else None
""",
}


def work(course, bodies):
    answers = [Answer(f"Character.{name}", body.strip()) for name, body in bodies.items()]
    return solve(course, "character", answers)


@pytest.fixture(scope="module")
def honest(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("similar"))
    for number, notebook in enumerate(islice(synthetic_work(course, "character"), 30)):
        submit(course, f"s{number}", "character", notebook)
    for student in ("blank", "untouched"):
        submit(
            course,
            student,
            "character",
            (course.release / "character/character.ipynb").read_bytes(),
        )
    submit(course, "broken", "character", b"{")
    submit(course, "ann", "character", work(course, ORIGINAL))
    return course


@pytest.fixture
def term(honest, tmp_path):
    return copy_course(honest, tmp_path)


def pairs(course, against=None):
    return [(pair.first, pair.second) for pair in api.similar(course, "character", against).pairs]


def test_honest_work_gives_an_empty_list_and_a_disguised_copy_does_not(term):
    said = arena("similar", "character", "--course", term.root)
    assert "33 compared. Pairs worth a look: 0\nNo work could be read from: broken\n" in said
    submit(term, "bo", "character", work(term, COPY), "mine.ipynb")
    book = term.gradebook.read_bytes()
    assert "  ann and bo: " in arena("similar", "character", "--course", term.root)
    assert pairs(term) == [("ann", "bo")]
    assert term.gradebook.read_bytes() == book
    page = (term.root / "reports/similar-character.html").read_text("utf-8")
    assert '<span class="alike">    lost = self.current_hp - survivors[0]</span>' in page
    assert '<span class="alike">    result = self.current_hp - left[0]</span>' in page
    assert "<script>" not in page


def test_what_many_share_or_a_group_handed_in_together_is_no_pair(term):
    submit(term, "bo", "character", work(term, ORIGINAL))
    for student in ("ann", "bo"):
        write_files(term.submitted / student / "character", Receipt(group="Red").as_file())
    assert pairs(term) == []
    for student in ("cy", "di", "ed", "flo"):
        submit(term, student, "character", work(term, COPY))
    assert pairs(term) == []


def test_against_other_work(term, tmp_path):
    copy = work(term, COPY)
    cells = [
        c["source"] for c in copy["cells"] if c["metadata"].get("nbgrader", {}).get("solution")
    ]
    old = {"x/character/a.ipynb": json.dumps(copy).encode(), "y.py": "\n".join(cells).encode()}
    write_files(tmp_path / "2026", old)
    assert pairs(term, tmp_path / "2026") == [("ann", "2026/x"), ("ann", "2026/y.py")]
    (tmp_path / "old.zip").write_bytes(zip_bytes(read_files(tmp_path / "2026")))
    assert len(pairs(term, tmp_path / "old.zip")) == 2
    for folder, complaint in [
        (tmp_path / "typo", "there is no file or folder"),
        (term.root / "catalogue", "holds no work for character"),
        (term.root, "this class's own work"),
    ]:
        with pytest.raises(api.ArenaError, match=complaint):
            pairs(term, folder)


def test_a_slip_or_a_magic_hides_only_its_own_statement():
    cell = "%time x = 1\ndef broken(:\n    pass\n\n\ndef double(n):\n    return n * 2\n"
    passage = passages([cell], Starter([]))[-1]
    assert [text for _, text in passage.shown()] == ["def double(n):", "    return n * 2"]
