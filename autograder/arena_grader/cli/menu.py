"""The commands, as `arena --help` lists them.

The list stands apart from the commands so that a run imports only the one that was asked for.
"""

GROUPS = {
    "Look": {"status": "show where each assignment stands, and the next command to type"},
    "Start a course": {
        "demo": "make a course with a graded synthetic class, and open it in JupyterLab",
        "init": "copy a writable course into a new folder",
        "roster": "import students from a CSV or xlsx file, or from an LMS's export",
    },
    "Hand out": {
        "new": "start another problem, from a small one that works, or as a variant",
        "rules": "list a problem's numbers, or change them everywhere for a new year",
        "prove": "try the checks on mutants of the model answer, and on catalogue/",
        "build": "make and prove the handouts, and register the assignments",
        "due": "set or show a deadline, or one student's extension",
        "lectures": "write the lectures as pages for students, without your Notes",
        "site": "make a static site on which students work with nothing installed",
        "gradescope": "make an autograder zip for Gradescope",
    },
    "Grade": {
        "collect": "file an LMS's download, or a folder for each student, in submitted/",
        "grade": "grade submitted/ into autograded/ and the gradebook",
        "similar": "list the pairs of submissions that share rare code",
        "marks": "mark by hand in spreadsheets, with a rubric and several markers",
    },
    "Hand back": {
        "feedback": "write a page for each submission, in feedback/",
        "export": "write the grades, as a table or for upload to an LMS",
        "report": "write a page, or a lecture, on what the class should be taught again",
    },
    "Put things right": {
        "regrade": "grade one student again, maybe change a mark, and keep the reason",
        "withdraw": "take back one student's grade, until they hand in other work",
        "drop": "leave students out of all grading, feedback and exports",
        "restore": "bring back a lost gradebook, or go back to one of its backups",
        "upgrade": "take this release's library, checks and notebooks, keeping your edits",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


def menu_text() -> str:
    """List every command with its summary, under its group's heading."""
    lines = []
    for heading, commands in GROUPS.items():
        lines += [f"{heading}:", *(f"  {name:<11} {text}" for name, text in commands.items()), ""]
    return "\n".join([*lines, "`arena COMMAND --help` gives a command's arguments."])
