import json

import pytest

from arena_grader.course.synthetic import catalogue, solve, unfinished
from helpers import REPO, answers_of, mistake
from lambda_arena import Buff, panels
from lambda_arena.reference import player_boss
from lambda_arena.rpg.recording import record
from lambda_arena.rpg.replay import replay_all


def classes(built, assignment, *answers):
    code = answers_of(solve(built, assignment, answers))
    names = ["Character"] if assignment == "character" else ["Player", "Boss"]
    return {name: code[name] for name in names}


def test_the_recordings_are_the_references_fights():
    files = record(vars(player_boss))
    assert files["rpg/replay.json"] == (REPO / "lib/lambda_arena/rpg/replay.json").read_text(
        "utf-8"
    )
    numbers = json.loads(files["text/numbers.json"])
    measured = [numbers[name] for name in ("frenzy_percent", "xp_a_level", "waived_audits")]
    assert measured == [70, 50, []]


@pytest.mark.parametrize(
    ("most", "rule", "percent"),
    [(300, "< 180", 60), (300, "<= 180", 60), (50, "< 37.5", 75), (300, "< 99", 33)],
)
def test_the_threshold_is_measured_on_the_boss(most, rule, percent):
    class Boss(player_boss.Boss):
        def __init__(self):
            super().__init__()
            self.max_hp = self.current_hp = most

        def choose_action(self, player):
            if eval(f"self.current_hp {rule}"):
                self.buffs.append(Buff("Frenzy"))
            return self.basic_attack(player)

    numbers = record(vars(player_boss) | {"Boss": Boss})["text/numbers.json"]
    assert json.loads(numbers)["frenzy_percent"] == percent


@pytest.mark.parametrize("assignment", ["character", "player_boss"])
def test_right_answers_never_part(built, assignment):
    for answer in catalogue(assignment):
        if not answer.mistake:
            replays = replay_all(**classes(built, assignment, answer))
            assert {replay.parted_at for replay in replays} == {None}, answer


@pytest.mark.parametrize(
    ("assignment", "name"),
    [
        *(("character", m) for m in ("buff-skipped", "one-buff-only", "stat-clamped", "too-weak")),
        *(("character", m) for m in ("overkill-returned", "heal-returned", "stats-mixed")),
        *(("player_boss", m) for m in ("parent-skipped", "frenzy-early", "heal-returned")),
    ],
)
def test_the_first_difference_names_the_call_at_fault(built, assignment, name):
    answer = mistake(assignment, name)
    calls = {replay.call for replay in replay_all(**classes(built, assignment, answer))} - {None}
    assert calls
    assert all(call.startswith(answer.target) for call in calls)


def test_the_view_gives_the_turn_and_both_curves(built):
    shown = panels.replay(**classes(built, "character", unfinished("Character.heal")))._repr_html_()
    assert "stops at turn 3. Character.heal is not written yet" in shown
    assert "<img" in shown
