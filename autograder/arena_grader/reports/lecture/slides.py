"""What each lesson puts on the slides: the mistake, a question, the stepper, a curve and the cure."""

import ast
import tomllib
from base64 import b64encode
from pathlib import Path
from textwrap import indent

from arena_grader.course import Course, regions
from arena_grader.reports.hp_chart import HpChart
from arena_grader.reports.lecture.deck import COLUMNS, Deck
from arena_grader.reports.lecture.excerpts import added_above, differing, excerpts, model_cell
from arena_grader.reports.lecture.lessons import Lesson, Wrong, checks_in
from arena_grader.reports.lecture.topics import Topic
from arena_grader.reports.pages.rendering import render
from lambda_arena.checks.examples import Example
from lambda_arena.engine import cell_titles, statements
from lambda_arena.text import Text
from lambda_arena.text.bilingual import halves
from lambda_arena.text.words import listed

WORDS = {
    name: Text(**both)
    for name, both in tomllib.loads(
        Path(__file__).with_name("words.toml").read_text("utf-8")
    ).items()
}
MODEL = "model"
CHART_ROWS = 11
_MAY_RAISE = ["raises-exception"]


def add_title(deck: Deck, name: str) -> None:
    """Add the first slide, which warns that answers follow."""
    deck.heading(WORDS["title"].format(name=name), level=1)
    deck.words(WORDS["shows_answers"], WORDS["nobodys_code"])
    deck.notes(WORDS["plan"])


def add_model(deck: Deck, course: Course, source_notebook: str) -> None:
    """Add the cell that loads a notebook's model answer, which the lessons after it need."""
    # A plain course that sets no language is in English, which the library cannot tell.
    language = f", {course.language!r}" * (course.language != course.text_language)
    deck.code(
        f"# {' · '.join(WORDS['run_first'].shown(course.language))}\n"
        "from lambda_arena.teaching import ModelAnswer, steps\n\n"
        f"{MODEL} = ModelAnswer({source_notebook!r}{language})",
        folded=True,
    )


def subject_of(lesson: Lesson) -> Text:
    """The function or the test that a lesson is about."""
    return _called(lesson.topic, lesson.wrong.target if lesson.wrong else lesson.topic.test.method)


def _called(topic: Topic, name: str) -> Text:
    return cell_titles(topic.template).get(name) or Text(f"`{name}`", f"`{name}`")


def add_lesson(deck: Deck, course: Course, lesson: Lesson, number: int, class_size: int) -> None:
    """Add one lesson's slides."""
    subject = subject_of(lesson)
    topic = lesson.topic
    count = WORDS["made_it" if topic.places else "failed_it"]
    deck.heading(
        Text(f"{number}. {subject.en}", f"{number}. {subject.zh}"),
        aside=count.format(count=len(topic.students), total=class_size),
    )
    if len(topic.places) > 1 or (lesson.wrong and topic.places not in ([], [lesson.wrong.target])):
        places = listed([_called(topic, place).en for place in topic.places])
        deck.words(WORDS["places"].format(places=places))
    if lesson.wrong:
        _add_wrong_answer(deck, course, lesson, lesson.wrong)
    else:
        _add_check(deck, course, lesson)


def _add_wrong_answer(deck: Deck, course: Course, lesson: Lesson, wrong: Wrong) -> None:
    right = model_cell(course, wrong.home)
    names = differing(wrong.cell, right)
    if wrong.target in names:
        mistake = "\n".join([*added_above(wrong.cell, right), _swapped_in(wrong.cell, names)])
        cure = _swapped_in(right, [wrong.target])
    else:
        mistake, cure = wrong.cell, right
    *_, (_, value, expected) = lesson.example
    example = _example_code(lesson.example, prints="None" in (value, wrong.gives))

    deck.code(mistake.strip(), tags=_MAY_RAISE * (wrong.target not in names))
    deck.caption(WORDS["what_does_it_give"])
    deck.code(example, output_rows=_rows_of(wrong.gives) + _rows_of(expected) + 1, tags=_MAY_RAISE)
    deck.result(WORDS["should_give" if value else "should_run"], expected)
    if stepping := _stepping(lesson.example, wrong.target):
        deck.turn()
        deck.code(stepping, tags=_MAY_RAISE)  # on a slide, the stepper takes the code's place
    if wrong.chart:
        _add_chart(deck, course, wrong.chart)
    _add_cure_heading(deck, lesson.topic)
    deck.code(cure.strip())
    deck.caption(WORDS["and_now"])
    deck.code(example, output_rows=_rows_of(expected))


def _add_check(deck: Deck, course: Course, lesson: Lesson) -> None:
    topic = lesson.topic
    checks = [each for each in checks_in(topic.test) if each.name == topic.check]
    if lesson.is_whole_check and checks and (claim := ast.get_docstring(checks[0])):
        deck.words(halves(claim) or Text(claim, ""))
    if lesson.example:
        deck.caption(WORDS["what_should_it_give"])
        if lesson.is_whole_check:
            values = sum(_rows_of(shown) - 0.3 for _, value, shown in lesson.example if value)
            deck.code(_printing_all(lesson.example), output_rows=values + 0.5)
        else:
            prints = lesson.example[-1][1] == "None"
            deck.code(_example_code(lesson.example, prints), output_rows=1.5)
    visible = topic.test.shown.strip()
    if not statements(visible) and not visible.startswith("%"):
        deck.words(WORDS["only_hidden"])
    elif not (lesson.example and checks_in(topic.test)):
        deck.caption(WORDS["the_check"])
        deck.listing(visible)
    _add_cure_heading(deck, topic)
    if answer := _model_answer(course, topic):
        deck.listing(answer)


def _add_cure_heading(deck: Deck, topic: Topic) -> None:
    deck.heading(WORDS["the_cure"], level=3)
    if topic.hint:
        deck.words(topic.hint)


def _add_chart(deck: Deck, course: Course, chart: HpChart) -> None:
    svg = b64encode(render("slide_chart", course.language, chart=chart)).decode()
    deck.turn()
    deck.caption(WORDS["curve_key"])
    deck.markup(f'<img alt="HP" src="data:image/svg+xml;base64,{svg}">', CHART_ROWS)
    for number, difference in enumerate(chart.differences, 1):
        english, chinese = difference.words
        deck.words(Text(f"({number}) {english}", f"({number}) {chinese}"))


def _swapped_in(cell: str, names: list[str]) -> str:
    return "\n\n".join(f"@{MODEL}.but_with\n{each}" for each in excerpts(cell, names))


def _rows_of(value: str) -> float:
    return 1.3 + len(value) // COLUMNS + value.count("\n")


def _example_code(example: Example, prints: bool) -> str:
    """The example as a cell that shows its last value. A notebook shows None only if it is printed."""
    *before, (last, value, _) = example
    lines = [code.removesuffix(";") for code, _, _ in before]
    return "\n".join([*lines, _printed(last) if prints and value else last])


def _printing_all(example: Example) -> str:
    return "\n".join(
        _printed(code) if value else code.removesuffix(";") for code, value, _ in example
    )


def _printed(expression: str) -> str:
    return f"print({ast.unparse(ast.parse(expression))})"


def _stepping(example: Example, target: str) -> str:
    """The example, with the stepper around its last call of the target. Empty if it has none."""
    owner, _, name = target.rpartition(".")
    called = owner if name == "__init__" else name
    lines = [code.removesuffix(";") for code, _, _ in example]
    for number in reversed(range(len(lines))):
        nodes = ast.walk(ast.parse(lines[number]))
        if any(called in (getattr(n, "id", ""), getattr(n, "attr", "")) for n in nodes):
            return "\n".join([*lines[:number], "with steps():", indent(lines[number], "    ")])
    return ""


def _model_answer(course: Course, topic: Topic) -> str:
    """The function that a check is about. For a plain test, the last answer that it uses."""
    slots, method = topic.template.slots, topic.test.method
    earlier = [slot for slot in slots[: slots.index(topic.test)] if slot.is_answer]
    cells = {slot: model_cell(course, slot) for slot in earlier if slot.cell.kind == "code"}
    used = {name for each in statements(topic.test.cell.source) for name in each.uses}
    for cell in reversed(cells.values()):
        if method in dict(regions.functions(cell)):
            return excerpts(cell, [method])[0]
    fitting = [slot for slot in cells if slot.binds & used] or list(cells)
    return cells[fitting[-1]].strip() if fitting else ""
