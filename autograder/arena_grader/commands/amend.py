"""`arena regrade`, `arena withdraw` and `arena drop`"""

from arena_grader.commands.grade import in_words
from arena_grader.course import Course, printable
from arena_grader.gradebook.sharing import groups_of
from arena_grader.manual import regrades as requests
from arena_grader.manual import withdrawals as withdrawing


def regrade(
    course: Course,
    name: str,
    student: str,
    reason: str,
    cell: str | None,
    mark: str | None,
    comment: str | None,
) -> None:
    change = requests.regrade(course, name, student, reason, cell, mark, comment)
    print(printable(in_words(change)) + (" (no change)" if change.before == change.after else ""))
    groups = groups_of(course, name) if cell else {}
    if change.student in groups:
        group = groups[change.student][0]
        print(f"Others in {group} get this too, unless a member has another mark of their own.")
    if change.after is None:
        print("The work is ungradable. It gets a score once every cell has a manual mark.")
    print("The reason is in `arena export`. Run `arena feedback` to bring their page up to date.")


def withdraw(course: Course, name: str, student: str, undo: bool) -> None:
    done = withdrawing.withdraw(course, name, student, undo)
    grade = printable(f"{done.student}'s grade in {name}")
    score = "" if done.score is None else f" ({done.score:g})"
    if not done.is_news:
        print(f"{grade} is {'not' if undo else 'already'} withdrawn.")
    elif undo:
        print(f"{grade}{score} is back." + ("" if score else " Run `arena grade`."))
    else:
        print(f"Withdrew {grade}{score}. Other work from them will count; --undo brings this back.")
        print("If you have uploaded that grade, take it out of your LMS too.")


def drop(course: Course, students: list[str], undo: bool) -> None:
    done = withdrawing.drop(course, students, undo)
    changed, unchanged, dropped = (
        printable(", ".join(ids)) for ids in (done.changed, done.unchanged, done.dropped)
    )
    if changed and undo:
        print(f"Brought back {changed}. Run `arena grade` for any work that came in meanwhile.")
    elif changed:
        print(f"Dropped {changed}. Their work and grades are kept: --undo brings them back.")
    if unchanged:
        print(f"{'Not' if undo else 'Already'} dropped: {unchanged}")
    if not students:
        print(f"Dropped: {dropped}" if dropped else "Nobody is dropped.")
