"""`arena build`"""

from arena_grader import api
from arena_grader.course import Course


def build(course: Course, only: str | None = None, force: bool = False) -> None:
    built = api.build(course, only, force)
    for each in built:
        archive = f"{course.release.name}/{each.archive.name}"
        print(f"{each.assignment}: the model answer gets full marks, the blank 0 -> {archive}")
        if each.strays:
            print(f"  left in release/{each.assignment}/ but not zipped: {', '.join(each.strays)}")
    for each in built:
        for other in each.only_after:
            print(f"Hand out {each.assignment} only after {other} closes: it ships that answer.")
        if each.forgeable:
            print(
                f"{each.assignment}: a forger could claim the marks of {', '.join(each.forgeable)}. "
                "Give each a hidden test.equal whose expected value is spelt out."
            )


def check_release(course: Course, only: str | None = None) -> None:
    api.check_release(course, only)
    print("release/ matches source/")
