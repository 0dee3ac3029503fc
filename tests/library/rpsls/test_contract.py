"""The five-weapon panel names a function whose points or words disagree with the banner."""

from html import unescape
from itertools import product

from arena_grader.course.synthetic import Answer, catalogue, solve
from helpers import answers_of
from lambda_arena import panels
from lambda_arena.rpsls.match import WEAPONS, rightful_winner

POINTS = {"human": (1, 0), "computer": (0, 1), "tie": (0, 0)}
PLAIN_WORDS = {"Human wins!": "human", "Computer wins!": "computer", "It's a tie!": "tie"}


def first_complaint(built, *answers):
    """Play every pair of weapons, or 25 draws, and check each round that draws no complaint."""
    code = answers_of(solve(built, "rpsls", answers))
    pairs = list(product(WEAPONS, WEAPONS))
    draws_itself = answers[0].target == "random_computer_choice"
    scripted = iter(computer for _, computer in pairs).__next__
    panel = panels.rpsls(
        code["choice_result"], code["random_computer_choice"] if draws_itself else scripted
    )
    panel.show = lambda: None  # drawing would take most of the time
    for human, _ in pairs:
        panel.buttons[human].click()
        if panel.message.value:
            return unescape(panel.message.value)
        last = panel.game.rounds[-1]
        winner = rightful_winner(last["human"], last["computer"])
        assert last["computer"] in WEAPONS, answers
        assert (last["human_points"], last["computer_points"]) == POINTS[winner], answers
        assert PLAIN_WORDS.get(panel.printed.text.strip(), winner) == winner, answers
    return ""


def test_each_wrong_answer_is_named_or_not_contradicted(built, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # an answer imports it by name
    complaints = {answer: first_complaint(built, answer) for answer in catalogue("rpsls")}
    blamed = {answer: said for answer, said in complaints.items() if said}
    assert [(a, said) for a, said in blamed.items() if not (a.mistake and a.target in said)] == []
    assert any("printed another outcome" in said for said in blamed.values())


def test_a_subclass_of_int_or_str_is_as_good_as_one(built):
    number = f"import enum\nreturn enum.IntEnum('Weapon', {WEAPONS}, start=0)[choice]"
    name = "import enum\nreturn enum.Enum('Weapon', {'ROCK': 'rock'}, type=str).ROCK"
    answers = Answer("random_computer_choice", name), Answer("choice_to_number", number)
    assert first_complaint(built, *answers) == ""
