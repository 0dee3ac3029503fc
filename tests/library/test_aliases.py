"""released_names.txt lists each module of version 0.1, then the public names that it defined."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import lambda_arena
from lambda_arena.aliases import HOMES

RELEASED = Path(__file__).with_name("released_names.txt").read_text().splitlines()
GONE = {
    "lambda_arena.supervision.CPU_SECONDS",  # now `check(seconds=...)`
    "lambda_arena.checks.running.MESSAGE_HINTS",  # now a hint's `when`
    "lambda_arena.handin.running.run_to_end",  # now `Run.to_end`
}


def in_a_new_process(code):
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", code], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_every_released_name_imports_without_a_warning():
    code = []
    for module, *names in map(str.split, RELEASED):
        code.append(f"import {module}")
        code += [
            f"from {module} import {n}; {module}.{n}" for n in names if f"{module}.{n}" not in GONE
        ]
    in_a_new_process("\n".join(code))


@pytest.mark.parametrize("alias", HOMES)
def test_an_alias_is_the_very_thing_that_it_leads_to(alias):
    parent, _, name = f"lambda_arena.{alias}".rpartition(".")
    found, home = getattr(import_module(parent), name), HOMES[alias]
    if isinstance(home, tuple):
        for part in (import_module(f"lambda_arena.{each}") for each in home):
            own = {
                n: v for n, v in vars(part).items() if getattr(v, "__module__", "") == part.__name__
            }
            assert own and all(getattr(found, n) is value for n, value in own.items())
    else:
        module, _, attribute = home.partition(":")
        real = import_module(f"lambda_arena.{module}")
        assert found is (getattr(real, attribute) if attribute else real)
        assert real.__spec__.name == f"lambda_arena.{module}"


def test_nothing_loads_until_it_is_used():
    loaded = in_a_new_process(
        "import sys; from lambda_arena import panels, plots, props; print(*sys.modules)"
    )
    assert not {"lambda_arena.rpg.items", "lambda_arena.rpsls.match"} & set(loaded)
    assert not {"ipywidgets", "matplotlib"} & set(loaded)


def test_a_star_brings_what_it_did():
    names = {}
    for module in ("lambda_arena", "lambda_arena.props", "lambda_arena.panels"):
        exec(f"from {module} import *", names)
    assert {"Buff", "check", "props", "punchbag", "new_game", "duel", "hand_in"} <= names.keys()


def test_an_unknown_name_is_an_ordinary_error():
    assert not hasattr(lambda_arena, "nothing")
    assert not hasattr(lambda_arena.props, "nothing")
    with pytest.raises(ModuleNotFoundError):
        import_module("lambda_arena.Buff")
