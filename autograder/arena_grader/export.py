"""`arena export`: the grades as CSV."""

import csv
import io

from arena_grader.course import Course
from arena_grader.gradebook import connect
from arena_grader.standings import cell_points, standings


def export(course: Course, only: str | None = None) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["student_id", "assignment", "score", "max_score", "status", "notes"])
    with connect(course) as db:
        for name in course.assignments(only):
            maximum = sum(cell_points(db, name).values())
            for row in standings(db, name):
                said = row.concerns + [note.en for note in row.repairs + row.remarks]
                writer.writerow([row.id, name, row.score, maximum, row.status, " ".join(said)])
    return text.getvalue()
