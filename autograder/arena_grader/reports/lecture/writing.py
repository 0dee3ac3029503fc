"""Write the lecture's file, but never over a lecturer's edits, or where students would get it."""

import json
import os
from pathlib import Path
from textwrap import shorten

from arena_grader.course import ArenaError, Course
from arena_grader.course.catalogue import Answer, catalogue_path, read_catalogue
from arena_grader.course.edits import content_digest
from arena_grader.course.rules import numbers_for, read_rules, with_derived, worked_out
from arena_grader.formats.files import write_file
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.freshness import current_standings
from arena_grader.gradebook.standings import graded_assignments
from arena_grader.reports.lecture import slides
from arena_grader.reports.lecture.deck import Deck
from arena_grader.reports.lecture.lessons import Lesson, lessons_on
from arena_grader.reports.lecture.topics import topics_of

DIGEST_KEY = "arena_lecture"  # in the notebook's metadata: the digest of its cells as we wrote them
HINT_COLUMNS = 64


def write_mistakes_lecture(course: Course, assignment: str | None, path: Path | str) -> list[str]:
    """Write a slide notebook on a graded assignment's commonest mistakes. It shows answers.

    Returns a line on each topic. If nobody made a mistake there are none, and nothing is written.
    """
    path = Path(path).resolve()
    _refuse_unfit(course, path)
    with connect(course) as db:
        name, *others = graded_assignments(course, db, assignment)
        if others:
            raise ArenaError(f"say which problem the lecture is on: {', '.join([name, *others])}")
        built, answers = load_assignment(course, db, name), _wrong_answers(course, name)
        everyone = current_standings(course, db, name, built)
        graded = [row for row in everyone if row.score is not None and not row.was_ungradable]
        topics = topics_of(course, db, built, graded, by_mistake=bool(answers))
    if not topics:
        return []
    lessons = lessons_on(course, built, topics, answers)
    deck, loaded = Deck(course.language), None
    slides.add_title(deck, name)
    for number, lesson in enumerate(lessons, 1):
        if loaded is not lesson.topic.template:
            loaded = lesson.topic.template
            source = course.source / name / f"{loaded.name}.ipynb"
            slides.add_model(deck, course, _as_seen_from(path, source, course))
        slides.add_lesson(deck, course, lesson, number, len(graded))
    notebook = deck.notebook()
    notebook["metadata"][DIGEST_KEY] = content_digest(json.dumps(notebook).encode())
    write_file(path, json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n")
    return [
        f"{len(each.topic.students)} of {len(graded)}: {_in_a_line(each)}"
        + ("" if each.wrong or not answers else " (the catalogue has no wrong answer to show)")
        for each in lessons
    ]


def _in_a_line(lesson: Lesson) -> str:
    """What a lesson is about. The hint's first words tell two mistakes in one method apart."""
    subject, hint = slides.subject_of(lesson).en.strip("`"), lesson.topic.hint
    return f"{subject}: {shorten(hint.en, HINT_COLUMNS, placeholder=' ...')}" if hint else subject


def _refuse_unfit(course: Course, path: Path) -> None:
    if path.suffix != ".ipynb" or path.is_dir():
        raise ArenaError(f"a lecture is a notebook, so its name ends in .ipynb, unlike {path.name}")
    handed_on = course.source, course.release, course.submitted, course.autograded, course.feedback
    for folder in handed_on:
        if path.is_relative_to(folder):
            raise ArenaError(f"the lecture shows answers, so keep it out of {folder.name}/")
    if path.exists() and not _is_as_we_wrote_it(path.read_bytes()):
        raise ArenaError(f"{path} holds your own work: choose another name, or delete it first")


def _is_as_we_wrote_it(content: bytes) -> bool:
    try:
        return bool(json.loads(content)["metadata"][DIGEST_KEY] == content_digest(content))
    except (ValueError, LookupError, TypeError):
        return False


def _wrong_answers(course: Course, name: str) -> list[Answer]:
    numbers = with_derived(read_rules(course.root, name), numbers_for(course.root, name))
    answers = read_catalogue(catalogue_path(course.root, name)).answers
    return [
        each for each in answers if each.mistake and worked_out(each.only_if or "True", numbers)
    ]


def _as_seen_from(lecture: Path, source: Path, course: Course) -> str:
    """Within the course the path is relative, so that the course can move to another computer."""
    is_inside = lecture.is_relative_to(course.root)
    return Path(os.path.relpath(source, lecture.parent) if is_inside else source).as_posix()
