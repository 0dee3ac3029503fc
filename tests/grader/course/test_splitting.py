"""One language out of a bilingual cell."""

import ast

import pytest

from arena_grader.course.languages import cell_in

MARKDOWN = [
    ("## 2. Rules · 规则", "## 2. Rules", "## 2. 规则"),
    ("## Why? · 为什么？", "## Why?", "## 为什么？"),
    ("### `f(x)` · 5 points · 5 分", "### `f(x)` · 5 points", "### `f(x)` · 5 分"),
    ("One. Two.\nThree.\n\n一。二。\n三。", "One. Two.\nThree.", "一。二。\n三。"),
    ("- Go on. `x` 继续。\n- Stop.<br>停。", "- Go on.\n- Stop.", "- `x` 继续。\n- 停。"),
    ("- red\n- blue\n\n- 红\n- 蓝", "- red\n- blue", "- 红\n- 蓝"),
    ("> **A.** Who?<br>谁？", "> **A.** Who?", "> **A.** 谁？"),
    ("1. [Lists · 列表](a.ipynb)", "1. [Lists](a.ipynb)", "1. [列表](a.ipynb)"),
    (
        "| Call · 调用 | n |\n|:--|--:|\n| `a`<br>`b` | One.<br>一。 |\n| `a \\| b` | |",
        "| Call | n |\n|:--|--:|\n| `a`<br>`b` | One. |\n| `a \\| b` | |",
        "| 调用 | n |\n|:--|--:|\n| `a`<br>`b` | 一。 |\n| `a \\| b` | |",
    ),
    (
        "<details><summary>Hint · 提示</summary>\n<p><code>x</code> grows.<br>看 <code>x</code>。</p>",
        "<details><summary>Hint</summary>\n<p><code>x</code> grows.</p>",
        "<details><summary>提示</summary>\n<p>看 <code>x</code>。</p>",
    ),
    (
        "Run it. 运行。\n\n```python\na = 1\n\nb = 2  # two · 二\n```\n\n$a \\cdot b$",
        "Run it.\n\n```python\na = 1\n\nb = 2  # two\n```\n\n$a \\cdot b$",
        "运行。\n\n```python\na = 1\n\nb = 2  # 二\n```\n\n$a \\cdot b$",
    ),
]
CODE = [
    ("x = 1  # bug · 错误", "x = 1  # bug", "x = 1  # 错误"),
    (
        '%time 1\ndef é():\n    """Up to 5. 5 以内。"""',
        '%time 1\ndef é():\n    """Up to 5."""',
        '%time 1\ndef é():\n    """5 以内。"""',
    ),
    (
        'def f():\n    """Add up.\n\n    求和。\n    """',
        'def f():\n    """Add up.\n    """',
        'def f():\n    """求和。\n    """',
    ),
    (
        'test.equal(f(), 1, ("Why?", "为何？"), {0: ("None?", "")})',
        'test.equal(f(), 1, "Why?", {0: "None?"})',
        'test.equal(f(), 1, "为何？", {0: "None?"})',
    ),
]


@pytest.mark.parametrize(
    ("kind", "both", "en", "zh"),
    [("markdown", *case) for case in MARKDOWN] + [("code", *case) for case in CODE],
)
def test_each_way_of_writing_both_languages(kind, both, en, zh):
    for language, wanted in {"both": both, "en": en, "zh": zh}.items():
        assert cell_in(kind, both, language) == (wanted, True)


@pytest.mark.parametrize(
    "source",
    [
        "| attack 攻击 20 | defense 防御 10 |",
        "Look here. The word for rock is 石头.",
        "The first of two.\n\nThe second of two.\n\n第一段。\n\n第二段。",
        "# A heading of mine\n\n这一段不是标题的译文。",
        "![a picture](a.png)\n\n这是图的说明。",
    ],
)
def test_text_outside_the_convention_is_kept_whole_and_flagged(source):
    assert cell_in("markdown", source, "en") == (source, False)
    assert cell_in("markdown", source, "zh").source == source


def test_a_notebook_in_one_language_is_never_changed():
    english, chinese = "# Sums · part 2\n\nAdd them up.<br>Then stop.", "# 求和\n\n相加。\n\n停止。"
    for source, own, other in ((english, "en", "zh"), (chinese, "zh", "en")):
        assert cell_in("markdown", source, own) == (source, True)
        assert cell_in("markdown", source, other) == (source, False)


@pytest.mark.parametrize(
    "source",
    [
        'pair = ("rock", "石头")',
        'test.equal(f("Hi. 你好。"), ("rock", "石头"))',
        'test.true(ok, "hint", "yes", "rock · 石头")',
        'print("# Rock · 石头")',
        'def broken(:\n    """Add. 求和。',
    ],
)
def test_values_are_never_changed(source):
    assert cell_in("code", source, "en") == (source, False)
    assert cell_in("code", source, "zh").source == source


def test_a_half_that_ends_in_a_quote_still_compiles():
    english = cell_in("code", '"""Say "hi." 打招呼。"""', "en").source
    assert ast.get_docstring(ast.parse(english)).strip() == 'Say "hi."'
