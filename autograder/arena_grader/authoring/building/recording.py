"""Let each game record what it needs from the model answer, such as the fights that it replays."""

from functools import partial

from arena_grader.course import ArenaError, Course
from arena_grader.course.library import recorders
from arena_grader.formats.files import Files
from arena_grader.sandbox.runner import Runner
from lambda_arena.engine import Job, run_to_end
from lambda_arena.guard.outputs import data_of, error_of

_MIME = "application/json"
_RECORD = """
from IPython.display import publish_display_data as _publish
from {module} import record as _record
_publish({{{mime!r}: _record(globals())}})
"""


def recorded(
    course: Course, assignment: str, cells: list[str], library: Files, support: Files
) -> Files:
    """New contents for some of the library's files. `cells` are the given ones and the answers."""
    files: Files = {}
    for module in recorders(library):
        jobs = [*map(Job, cells), Job(_RECORD.format(module=module, mime=_MIME))]
        with Runner(course, library, []) as runner:
            outputs = run_to_end(partial(runner.session, support), jobs)[-1]
        # Without a replay it does not matter that the classes have only the game's names.
        if (error := error_of(outputs)) and any("replay" in cell for cell in cells):
            raise ArenaError(
                f"{assignment}: the replay cannot be recorded from the model answer "
                f"({error['ename']}: {' '.join(error['evalue'].split())[:160]})"
            )
        for texts in data_of(outputs, _MIME):
            files |= {name: text.encode() for name, text in texts.items() if name in library}
    return files
