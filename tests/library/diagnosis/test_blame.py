"""Checks, games and replays point at the code that went wrong first, and at no other."""

import pytest

from arena_grader.course.synthetic import Answer, catalogue, solve
from helpers import POINTS, answers_of, cell_of, failures_of
from lambda_arena.checks.playing import BrokenCode, playing
from lambda_arena.rpg.battle import Battle
from lambda_arena.rpg.replay import replay_all
from lambda_arena.rpsls.match import WEAPONS, play_round

HIT = "lost = target.take_damage(self.get_attack() * 1.5)"
MAGIC = (
    'self.buffs.append(Buff("Exhaustion", -5, -3, 2))\n'
    'return f"{self.name} uses magic attack on {target.name} for {lost} damage!"'
)
SENDS_A_FLOAT = Answer("Character.magic_attack", f"{HIT}\n{MAGIC}")
ATTACKS_TWICE = Answer(
    "Boss.choose_action", "self.basic_attack(player)\nreturn self.basic_attack(player)"
)


def code_of(built, assignment, *answers):
    return answers_of(solve(built, assignment, answers))


def fault_in(play):
    with pytest.raises(BrokenCode) as caught, playing():
        play()
    broken = caught.value
    return " ".join(part.en for part in (broken.reason, broken.place, broken.hint) if part)


def duel(code, *actions):
    mage, goblin = code["Character"]("Mage", 80, 15, 5), code["Character"]("Goblin", 500, 12, 2)
    battle = Battle(mage, goblin)
    for action in actions:
        battle.exchange(action)


def first_report(built, assignment, answer):
    return next(iter(failures_of(solve(built, assignment, [answer]), assignment).values())).report


def test_a_float_is_blamed_on_the_line_that_sent_it(built):
    code = code_of(built, "character", SENDS_A_FLOAT)
    said = fault_in(lambda: duel(code, "magic"))
    assert said.startswith("Character.magic_attack gave 22.5 to take_damage")
    assert said.endswith(HIT)
    verdict = replay_all(Character=code["Character"])[0].verdict.en
    assert "Character.magic_attack gave" in verdict
    assert first_report(built, "character", SENDS_A_FLOAT)["line"] == HIT


@pytest.mark.parametrize(
    ("answer", "action", "words"),
    [
        (
            Answer(
                "Character.heal",
                "self.current_hp = self.max_hp\nreturn amount",
            ),
            "heal",
            "Character.heal reports 20 HP, but Mage's HP went from 73 to 80.",
        ),
        (
            Answer("Character.magic_attack", f"lost = 22\ntarget.take_damage(lost)\n{MAGIC}"),
            "magic",
            "Character.magic_attack reports 22 HP, but Goblin's HP went from 487 to 467.",
        ),
        (
            Answer("Character.magic_attack", f"lost = 1.5\ntarget.current_hp -= lost\n{MAGIC}"),
            "magic",
            "Character.magic_attack left current_hp as 485.5.",
        ),
        (Answer("Character.heal", "current_hp += 1"), "heal", "`current_hp`: `self.` is missing"),
    ],
)
def test_a_game_notices_words_or_state_that_are_off(built, answer, action, words):
    assert words in fault_in(lambda: duel(code_of(built, "character", answer), "attack", action))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (
            Answer(
                "choice_to_number",
                'return "rock paper scissors lizard spock".split().index(choice)',
            ),
            "choice_to_number turns 'spock' into 4, but the table says 3.",
        ),
        (
            Answer("random_computer_choice", "return number_to_choice(5)"),
            "random_computer_choice gave 5 to number_to_choice",
        ),
    ],
)
def test_a_match_blames_the_function_at_fault(built, answer, words):
    code = code_of(built, "rpsls", answer)
    said = fault_in(
        lambda: play_round(code["choice_result"], "spock", code["random_computer_choice"]())
    )
    assert said.startswith(words)


def test_a_boss_that_attacks_twice_is_blamed_itself(built):
    code = code_of(built, "player_boss", ATTACKS_TWICE)
    (replay,) = replay_all(Player=code["Player"], Boss=code["Boss"])
    assert (replay.call, replay.parted_at) == ("Boss.choose_action", 2)
    assert "hits should be 1, but is 2" in replay.verdict.en
    said = fault_in(lambda: Battle(code["Player"]("Student"), code["Boss"]()).exchange("attack"))
    assert said.startswith("Boss.choose_action reports 20 HP")


def test_right_answers_are_never_blamed(built):
    for assignment in POINTS:
        for answer in (each for each in catalogue(assignment) if not each.mistake):
            code = code_of(built, assignment, answer)
            with playing():
                if assignment == "character":
                    duel(code, "attack", "magic", "heal", "heal", "attack_up", "magic")
                elif assignment == "player_boss":
                    battle = Battle(code["Player"]("Student"), code["Boss"]())
                    battle.exchange("magic"), battle.exchange("potion")
                else:
                    for weapon in WEAPONS:
                        play_round(code["choice_result"], weapon, code["random_computer_choice"]())


def test_a_class_with_slots_can_be_played(built):
    notebook = solve(built, "character")
    slots = '    __slots__ = "name max_hp current_hp base_attack base_defense buffs".split()\n'
    cell = cell_of(notebook, "character")
    cell["source"] = cell["source"].replace("    def __init__", slots + "    def __init__")
    replays = replay_all(Character=answers_of(notebook)["Character"])
    assert {replay.verdict.en.split(": ")[1][:8] for replay in replays} == {"the same"}


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (
            "target.take_damage(22)\nself.buffs = self.buffs.append(1)",
            "self.buffs = self.buffs.append(1)",
        ),
        (
            f"lost = target.take_damage(22)\ntarget.current_hp -= lost\n{MAGIC}",
            "target.current_hp -= lost",
        ),
    ],
)
def test_a_check_shows_the_line_that_changed_the_state(built, body, line):
    answer = Answer("Character.magic_attack", body)
    failures = failures_of(solve(built, "character", [answer]), "character")
    assert line in [failure.report.get("line") for failure in failures.values()]


def test_no_line_is_shown_where_it_would_be_a_guess(built):
    answer = Answer("Character.heal", "return min(amount, self.max_hp - self.current_hp)")
    report = first_report(built, "character", answer)
    assert (report["hint"], report.get("line")) == ("hp-unchanged", None)


def test_no_right_answer_shows_a_sign_of_a_mistake(built, monkeypatch):
    """Each is run under a check that fails whatever it does."""
    monkeypatch.setattr("lambda_arena.checks.test.Test.equal", fails_at_the_second_comparison)
    for assignment in POINTS:
        for answer in (each for each in catalogue(assignment) if not each.mistake):
            failures = failures_of(solve(built, assignment, [answer]), assignment, answer.target)
            assert not [each.report["note"] for each in failures.values() if "note" in each.report]


def fails_at_the_second_comparison(test, *arguments, **named):
    test.true(not test.has_compared, "crash", "", None)


def test_a_subclass_of_int_is_a_number_but_a_bool_is_not(built):
    amount = 'import enum\nreturn enum.IntEnum("Amount", {"IT": self.base_attack}).IT'
    with playing():
        duel(code_of(built, "character", Answer("Character.get_attack", amount)), "attack")
    code = code_of(built, "character", Answer("Character.get_attack", "return True"))
    assert "returned True" in fault_in(lambda: duel(code, "attack"))
