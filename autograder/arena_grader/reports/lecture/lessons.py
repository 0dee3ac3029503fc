"""Find what to show on a topic: a wrong answer from the catalogue, an example and a curve.

Everything is tried in the sandbox first. Students' work only helps to choose among our own examples.
"""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from arena_grader.course import Course
from arena_grader.course.catalogue import Answer, judged_regions, written_in
from arena_grader.gradebook.assignment import Assignment
from arena_grader.grading.examples import job_calling, result_in
from arena_grader.grading.exploring import Explorer, explore_graded
from arena_grader.reports.hp_chart import HpChart, hp_chart
from arena_grader.reports.lecture.topics import Topic
from arena_grader.sandbox.runner import Runner
from lambda_arena.checks.examples import Difference, Example
from lambda_arena.checks.session import as_example
from lambda_arena.engine import Job, Session, Slot, Template, check_call, run_to_end, statements
from lambda_arena.guard.outputs import error_of
from lambda_arena.text.mistakes import MISTAKES

# A slide that raised one of these would wait for typing, or end the kernel.
_UNFIT_ERRORS = ("InputAsked", "SystemExit")


@dataclass
class Wrong:
    """A wrong answer from the catalogue, and what it does."""

    target: str
    home: Slot
    cell: str  # the whole of its cell
    gives: str
    chart: HpChart | None


@dataclass
class Lesson:
    """A topic, with what to show. Without an example, only the check's text can be shown."""

    topic: Topic
    example: Example
    wrong: Wrong | None = None
    is_whole_check: bool = False  # so that every value counts, and not only the last


def lessons_on(
    course: Course, built: Assignment, topics: list[Topic], answers: list[Answer]
) -> list[Lesson]:
    """A lesson for each topic. `answers` are the catalogue's wrong ones."""
    with Runner(course, built.library, built.given_cells, sources=built.all_code) as runner:
        session = partial(runner.session, built.support)
        explorers = {
            template: Explorer(course, built.name, template, session)
            for template in {topic.template for topic in topics}
        }
        lessons = [
            _lesson(course, topic, answers, explorers[topic.template], session) for topic in topics
        ]
    for lesson in lessons:
        if not lesson.wrong and (example := _commonest_example(course, built, lesson.topic)):
            lesson.example, lesson.is_whole_check = example, False
    return lessons


def checks_in(test: Slot) -> list[ast.FunctionDef]:
    """A test cell's visible `@check` functions. A cell of plain asserts has none."""
    nodes = (statement.node for statement in statements(test.shown))
    return [node for node in nodes if isinstance(node, ast.FunctionDef) and check_call(node)]


def _lesson(
    course: Course, topic: Topic, answers: list[Answer], explorer: Explorer, session: Session
) -> Lesson:
    from_checks = list(_examples_in_checks(topic, session))
    for answer, home in _candidates(course, topic, answers):
        target = answer.target
        if target not in explorer.examples:
            target = topic.test.name
            explorer.offer(target, from_checks)
        cell = written_in(course, home, answer)
        found = explorer.explore(_program(topic.template, {home: cell}), [target], session, True)
        if (example := found.examples.get(target)) and _can_be_shown(example):
            wrong = Wrong(answer.target, home, cell, example.yours, hp_chart(found.curves))
            return Lesson(topic, example.lines, wrong)
    with_values = (each for each in from_checks if any(value for _, value, _ in each))
    return Lesson(topic, next(with_values, []), is_whole_check=True)


def _candidates(course: Course, topic: Topic, answers: list[Answer]) -> list[tuple[Answer, Slot]]:
    """The wrong answers that are labelled with the topic's hint, those for its method first."""
    template = topic.template
    homes = {each.owner: slot for slot in template.answers for each in judged_regions(course, slot)}
    fitting = [
        (answer, homes[answer.target])
        for answer in answers
        if answer.target in homes
        and topic.hint in (None, template.hints.get(answer.mistake) or MISTAKES.get(answer.mistake))
    ]
    own = [each for each in fitting if each[0].target == topic.test.method]
    # A plain test has no target, so any answer may be the one that fails it.
    may_be_elsewhere = topic.places or not checks_in(topic.test)
    return own + [each for each in fitting if may_be_elsewhere and each not in own]


def _can_be_shown(example: Difference) -> bool:
    return bool(example.yours) and not example.yours.startswith(_UNFIT_ERRORS)


def _program(template: Template, changed: dict[Slot, str]) -> list[str]:
    code = [slot for slot in template.slots if slot.cell.kind == "code" and not slot.is_test]
    return [changed.get(slot) or slot.model or slot.shown for slot in code]


def _examples_in_checks(topic: Topic, session: Session) -> Iterator[Example]:
    """The visible checks as examples, the most failed first, if they run without the other tests."""
    checks = sorted(checks_in(topic.test), key=lambda check: check.name != topic.check)
    drafts = [as_example(check.body, *(a.arg for a in check.args.args[:1])) for check in checks]
    if not checks:
        drafts = [as_example([each.node for each in statements(topic.test.shown)])]
    model = [Job(cell) for cell in _program(topic.template, {})]
    if error_of(run_to_end(session, [*model, Job(topic.test.shown)])[-1]):
        return
    jobs = [job_calling("recorded", [lines]) for lines in drafts]
    for outputs in run_to_end(session, model + jobs)[len(model) :]:
        yield from result_in(outputs) or []


def _commonest_example(course: Course, built: Assignment, topic: Topic) -> Example | None:
    """Of the author's generated examples, the one that is smallest for most of these students."""
    wanted = {student: {topic.template: [topic.test.method]} for student in topic.students}
    found = Counter(
        tuple(map(tuple, example.lines))
        for findings in explore_graded(course, built, wanted, replays=False)
        for each in findings.values()
        for example in each.examples.values()
    )
    return list(found.most_common(1)[0][0]) if found else None  # type: ignore[arg-type]
