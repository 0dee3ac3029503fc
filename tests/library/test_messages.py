"""Every message that is used exists, and every one that exists is used, in both languages."""

import ast
import re
import tomllib
from collections import Counter
from string import Formatter

import pytest

from helpers import POINTS, REPO, source_notebook
from lambda_arena.text.labels import LABELS, label
from lambda_arena.text.messages import Messages
from lambda_arena.text.mistakes import MISTAKES

LIBRARY = REPO / "lib" / "lambda_arena"
FILES = sorted(path.relative_to(LIBRARY).as_posix() for path in LIBRARY.rglob("*.toml"))
FILES += [f"../../source/{name}/hints.toml" for name in POINTS]
SOURCES = [path.read_text("utf-8") for path in LIBRARY.rglob("*.py")]
GRADER = [path for kind in ("py", "html") for path in (REPO / "autograder").rglob(f"*.{kind}")]
CODE = "\n".join([*SOURCES, *(path.read_text("utf-8") for path in GRADER)])


def entries(glob):
    paths = LIBRARY.glob(glob)
    return [item for path in paths for item in tomllib.loads(path.read_text("utf-8")).items()]


def asked_for_by_name(glob):
    return {name for name, entry in entries(glob) if "when" not in entry}


def placeholders(words):
    return {field for _, field, _, _ in Formatter().parse(words) if field}


@pytest.mark.parametrize("file", FILES)
def test_both_languages_have_the_same_placeholders(file):
    assert all(isinstance(e, str) or e.keys() <= {"en", "zh", "when"} for _, e in entries(file))
    for name, (english, chinese) in Messages(file).items():
        assert english and chinese and "$" not in english + chinese, name
        assert not re.search("[\u4e00-\u9fff]", english), name
        assert placeholders(english) == placeholders(chinese), name
        assert not chinese.isascii() or placeholders(chinese), name


@pytest.mark.parametrize("kind", ["hints", "labels", "names"])
def test_no_two_packages_use_one_name(kind):
    assert max(Counter(name for name, _ in entries(f"**/{kind}.toml")).values()) == 1


@pytest.mark.parametrize("kind", ["notes", "typos", "verdicts"])
def test_messages_that_are_attributes(kind):
    used = set(re.findall(rf"\b{kind}\.([A-Z_]+)\b", CODE)) - {"STOPS"}
    assert used == asked_for_by_name(f"**/{kind}.toml")


def test_labels():
    assert (
        set(re.findall(r'\b(?:label|say|self\.setting)\(\s*"(\w+)"', "".join(SOURCES)))
        <= LABELS.keys()
    )
    nodes = [node for source in SOURCES for node in ast.walk(ast.parse(source))]
    words = {node.value for node in nodes if isinstance(node, ast.Constant)}
    made_up = {f"{start}_{word}" for start in ("did", "round") for word in words}
    made_up |= {f"trick_{word.lower()}" for word in words if isinstance(word, str)}
    assert LABELS.keys() <= words | made_up


def test_hints():
    code = [cell["source"] for name in POINTS for cell in source_notebook(name)["cells"]]
    paths = [
        *LIBRARY.glob("*/props.py"),
        *LIBRARY.glob("checks/*.py"),
        *LIBRARY.glob("diagnosis/*.py"),
    ]
    text = "\n".join([*code, *(path.read_text("utf-8") for path in paths)])
    assert set(re.findall(r'"([a-z]+(?:-[a-z]+)+)"', text)) <= MISTAKES.keys()
    named = asked_for_by_name("*/hints.toml") | asked_for_by_name("../../source/*/hints.toml")
    assert not [name for name in named if f'"{name}"' not in text + CODE]


def test_a_games_constants_and_patterns_reach_its_words():
    assert label("threshold") == ("70% HP", "70% 生命")
    assert MISTAKES.explaining(
        "AttributeError: 'NoneType' object has no attribute 'attack_bonus'"
    ) == ["no-gear"]
