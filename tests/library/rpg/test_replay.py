import pytest

from arena_grader.course.synthetic import catalogue, solve, unfinished
from helpers import answers_of, mistake
from lambda_arena import panels
from lambda_arena.rpg.replay import recordings, replay_all
from record_fights import record


def classes(built, assignment, *answers):
    code = answers_of(solve(built, assignment, answers))
    names = ["Character"] if assignment == "character" else ["Player", "Boss"]
    return {name: code[name] for name in names}


def test_the_recordings_are_the_references_fights():
    assert recordings() == record()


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
