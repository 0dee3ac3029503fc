"""Code that does not compile: what is said about it, and what still runs."""

import ast

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from arena_grader.course.synthetic import solve
from helpers import POINTS, read_notebook
from lambda_arena.diagnosis.slips import describe_slips
from lambda_arena.diagnosis.slips.compiling import error_in
from lambda_arena.diagnosis.slips.isolating import isolate

CLASS = '''class A:
    def before(self):
        return """
def not_a_function(
"""

    def broken(self, x):
        y = x
{}
        return y

    @property
    def after(self):
        def inner():
            return 2
        return inner()
'''
JUNK = [*"，：（）“”−\t\xa0\u3000\u200b\0()[]{}\"':=$\\ .x", '"""', "    ", ""]


@pytest.mark.parametrize(
    ("line", "column", "advice"),
    [
        ("        y = min(x，1)", 18, "`，` (U+FF0C). Switch to English input and type `,`"),
        ("        y = '，' + “a”", 19, 'type `"`'),
        ('        y = "a”', 15, 'type `"`'),
        ('        y = f"{min(x，1)}"', 21, "type `,`"),
        ("        y = x − 1", 15, "(U+2212). Switch to English input and type `-`"),
        ("        Return x", 16, "Type `return`"),
        ("        else if x:", 9, "Type `elif`"),
        ("        y = 1．5", 14, "type `.`"),
        ("        y = x ★ 1", 15, "Delete it"),
        ("\ty = 1", 1, "a tab"),
        ("        y =\xa01", 12, "special space (U+00A0)"),
        ("\u3000\u3000y = 1", 1, "special space (U+3000)"),
        ("        y\u200b = 1", 10, "invisible character (U+200B)"),
        ("        y = 1\0", 14, "invisible character (U+0000)"),
        ("        if x  # why", 13, "Type a colon"),
        ("        y = min(x, 1", 16, "Type `)`"),
        ("        y = x]", 14, "closes nothing"),
        ("        y = 'a", 13, "same quote"),
        ('        y = """a', 13, "three quotes"),
        ("          y = 1", 11, "indentation"),
        ("y = 1", 1, "indentation"),
        ("return y", 1, "indentation"),
        ("        break", 9, "only in a loop"),
        ("        global y", 9, "top of the function"),
        ("        if x = 1: pass", 12, "type `==`"),
    ],
)
def test_a_slip_is_placed_explained_and_kept_to_its_method(line, column, advice):
    source = CLASS.format(line)
    (said,) = describe_slips(source)
    assert said.en.startswith(f"Line 9, character {column},") and advice in said.en
    assert said.zh.startswith(f"第 9 行第 {column} 个字符")
    assert str(said).isprintable()

    namespace = {}
    exec(isolate(source).source, namespace)
    instance = namespace["A"]()
    assert (instance.before(), instance.after) == ("\ndef not_a_function(\n", 2)
    assert namespace["A"].after.fget.__code__.co_firstlineno == 12
    with pytest.raises(SyntaxError, match=r"^line 9: "):
        instance.broken(1)


@pytest.mark.parametrize(
    "source",
    [
        "",
        CLASS.format(""),
        "%%time\nx = 1",
        "%%bash\necho $HOME | wc -l",
        "%matplotlib inline\nfiles = !ls\n!echo 'a\nlen?\n%time y = 1",
        "pip install numpy",
        "await main()",
        "  x = 1\n  y = 2",
        "x = (7\n%len('ab'))",
        "x = '\\d'\r\nx is 1",
    ],
)
@pytest.mark.filterwarnings("ignore:::<handed in>")
def test_what_a_notebook_runs_has_no_slips(source):
    assert describe_slips(source) == []


def test_each_broken_function_is_named_once():
    source = "%%time\ndef f():\n    x，\n\ndef g():\n    return 1\nprint(g()\ndef h()\n    pass"
    places = [said.en.split(",")[0] for said in describe_slips(source)]
    assert places == ["Line 3", "Line 7", "Line 8"]
    namespace = {}
    exec(isolate(source).source, namespace)
    assert namespace["g"]() == 1


@given(st.text("def clas(self):\n\t\"'#@，\0\\", max_size=80))
def test_any_text_is_described_without_a_crash(source):
    assert all(said.en and said.zh for said in describe_slips(source))


def answer_code(notebook):
    cells = [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
    return "\n\n\n".join(cell["source"] for cell in cells)


def functions(source):
    found = {}
    for node in ast.parse(source).body:
        for each in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(each, ast.FunctionDef):
                found[node.name, each.name] = each
    return found


@settings(max_examples=200)
@given(data=st.data(), assignment=st.sampled_from(list(POINTS)), junk=st.sampled_from(JUNK))
def test_damage_to_one_function_leaves_the_others_as_they_were(built, data, assignment, junk):
    source = answer_code(solve(built, assignment))
    sound = functions(source)
    hit = data.draw(st.sampled_from(list(sound)))
    lines = source.split("\n")
    index = data.draw(st.integers(sound[hit].lineno, sound[hit].end_lineno)) - 1
    start = data.draw(st.integers(0, len(lines[index])))
    end = start + data.draw(st.integers(0, 1))
    lines[index] = lines[index][:start] + junk + lines[index][end:]
    assume(error_in("\n".join(lines)))

    handout = read_notebook(built.release / assignment / f"{assignment}.ipynb")
    isolated = isolate("\n".join(lines), answer_code(handout))
    left = functions(isolated.source)
    assert isolated.slips
    for key in sound.keys() - {hit}:
        assert ast.dump(left[key], include_attributes=True) == ast.dump(
            sound[key], include_attributes=True
        )
