"""`arena export`: the grades as CSV."""

import csv
import io

from arena_grader.course import Course
from arena_grader.gradebook import connect, find_assignment

_SCORES = """
SELECT student.id, (SELECT sum(coalesce(manual_score, auto_score, 0)) FROM grade
    JOIN submitted_notebook n ON n.id = grade.notebook_id WHERE n.assignment_id = s.id)
FROM student LEFT JOIN submitted_assignment s ON s.student_id = student.id AND s.assignment_id = ?
ORDER BY student.id
"""
_MAXIMUM = """
SELECT sum(max_score) FROM grade_cells JOIN base_cell USING (id)
JOIN notebook ON notebook.id = notebook_id WHERE assignment_id = ?
"""


def export(course: Course, only: str | None = None) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["student_id", "assignment", "score", "max_score", "status"])
    with connect(course) as db:
        for name in course.assignments(only):
            key = (find_assignment(db, name)["id"],)
            maximum = db.execute(_MAXIMUM, key).fetchone()[0]
            for student, score in db.execute(_SCORES, key):
                status = "missing" if score is None else "graded"
                writer.writerow([student, name, score, maximum, status])
    return text.getvalue()
