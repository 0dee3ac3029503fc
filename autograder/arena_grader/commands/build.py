"""`arena build`"""

from arena_grader import api
from arena_grader.course import CONFIG_NAME, Course

HANDOUTS = "arena_grader.api.formgrader.Handouts"


def build(course: Course, only: str | None = None, force: bool = False) -> None:
    built = api.build(course, only, force)
    for each in built:
        archive = f"{course.release.name}/{each.archive.name}"
        print(f"{each.assignment}: the model answer gets full marks, the blank 0 -> {archive}")
        if each.strays:
            print(f"  left in release/{each.assignment}/ but not zipped: {', '.join(each.strays)}")
        if each.copies:
            print(f"  replaced files that had been edited, and kept copies in {each.copies}")
        if each.borrows_hints:
            print(
                f"  it borrows the kit's hints: put your own in source/{each.assignment}/hints.toml"
            )
        if each.exact_floats:
            print(
                f"  test.equal expects a float in {', '.join(each.exact_floats)}, and a right answer "
                "may differ in its last digit: use test.close, unless the task says to round"
            )
        if each.exposes_hidden:
            print(
                "  `nbgrader generate_assignment` would hand out hidden/: "
                f"set c.GenerateAssignment.exporter_class = {HANDOUTS!r} in {CONFIG_NAME}"
            )
    for each in built:
        for other in each.only_after:
            print(f"Hand out {each.assignment} only after {other} closes: it ships that answer.")
        if each.forgeable:
            print(
                f"{each.assignment}: a forger could claim the marks of {', '.join(each.forgeable)}. "
                "Give each a hidden test.equal or test.close whose expected value is spelt out."
            )
    unsplit = [cell for each in built for cell in each.unsplit]
    if lectures := api.write_lectures(course):
        print(f"The lectures in one language are in {lectures.folder.name}/")
        for name in lectures.edited:
            print(f"  kept your edits to {name}: delete it to get a fresh copy")
        unsplit += lectures.unsplit
    if unsplit:
        other = "Chinese" if course.language == "en" else "English"
        print(f"These cells still hold {other}. Write `English · 中文`, or a paragraph in each:")
        for cell in unsplit:
            print(f"  {cell}")


def check_release(course: Course, only: str | None = None) -> None:
    api.check_release(course, only)
    print("release/ matches source/")
