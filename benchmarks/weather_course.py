"""A plain nbgrader course with numpy, pandas and three figures, and a synthetic class for it."""

import json
import math
import random
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from arena_grader.course import Course
from arena_grader.formats.files import write_file

NAME = "weather"
SETUP = """\
%matplotlib inline
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd"""
DATA = """\
days = pd.read_csv("days.csv", parse_dates=["date"])
days.head()"""
FIRST_LOOK = """\
plt.hist(days["temperature"], bins=30)
plt.xlabel("temperature");"""

# For each question: its first line, the answer, a slip in that, and the visible and hidden tests.
QUESTIONS = {
    "standardise": (
        "def standardise(values):",
        "return (values - values.mean()) / values.std()",
        (".std()", ".var()"),
        "np.testing.assert_allclose(standardise(np.array([1.0, 3.0])), [-1, 1])",
        "np.testing.assert_allclose(standardise(np.array([0.0, 4.0])), [-1, 1])",
    ),
    "smooth": (
        "def smooth(values, width):",
        'return np.convolve(values, np.ones(width) / width, mode="valid")',
        ('"valid"', '"same"'),
        "assert len(smooth(np.arange(10), 3)) == 8",
        "np.testing.assert_allclose(smooth(np.array([2, 4, 9]), 2), [3, 6.5])",
    ),
    "monthly_rain": (
        "def monthly_rain(table):",
        'return table.groupby(table["date"].dt.month)["rain"].sum()',
        (".sum()", ".mean()"),
        "assert len(monthly_rain(days)) == 12",
        'assert np.isclose(monthly_rain(days).sum(), days["rain"].sum())',
    ),
    "plot_temperature": (
        "def plot_temperature(table):",
        "figure, axes = plt.subplots()\n"
        '    axes.plot(table["temperature"].rolling(30).mean())\n'
        '    axes.set(xlabel="day", ylabel="temperature")\n'
        "    return axes",
        ('xlabel="day"', 'title="day"'),
        'axes = plot_temperature(days)\nassert axes.get_xlabel() == "day"',
        "assert len(axes.lines) == 1",
    ),
    "plot_rain": (
        "def plot_rain(table):",
        'return table.groupby(table["date"].dt.year)["rain"].sum().plot.bar()',
        ("dt.year", "dt.month"),
        'axes = plot_rain(days)\nassert axes.get_xlabel() == "date"',
        "assert len(axes.patches) == 5",
    ),
}


def make_class(folder: Path, count: int) -> Course:
    """Have stock nbgrader build the course. A third each hand in right, wrong and blank work."""
    cells = [new_code_cell(source) for source in (SETUP, DATA, FIRST_LOOK)]
    for name, (head, answer, _, visible, hidden) in QUESTIONS.items():
        solution = f"{head}\n    ### BEGIN SOLUTION\n    {answer}\n    ### END SOLUTION"
        tests = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        cells.append(_cell(name, solution, solution=True, grade=False, locked=False))
        cells.append(
            _cell(f"test_{name}", tests, solution=False, grade=True, locked=True, points=2)
        )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    source = folder / "source" / NAME
    write_file(source / f"{NAME}.ipynb", nbformat.writes(notebook).encode())
    write_file(source / "days.csv", _five_years())
    write_file(folder / "nbgrader_config.py", b"c.Exchange.root = 'exchange'\n")
    build = [sys.executable, "-m", "nbgrader", "generate_assignment", NAME]
    subprocess.run(build, cwd=folder, check=True, capture_output=True)
    course = Course(folder)
    for number in range(count):
        work = _work(course, number)
        write_file(course.submitted / f"s{number:04}" / NAME / f"{NAME}.ipynb", work)
    return course


def _cell(name: str, source: str, **flags: object) -> object:
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, "task": False, **flags}}
    return new_code_cell(source, id=name, metadata=metadata)


def _five_years() -> bytes:
    chance, rows = random.Random(0), ["date,temperature,rain"]
    for day in range(5 * 360):
        date = f"{2020 + day // 360}-{day % 360 // 30 + 1:02}-{day % 28 + 1:02}"
        warmth = 12 - 10 * math.cos(day * math.tau / 360) + chance.gauss(0, 3)
        rows.append(f"{date},{warmth:.1f},{chance.expovariate(0.5):.1f}")
    return "\n".join(rows).encode()


def _work(course: Course, number: int) -> bytes:
    """Wrong work has a slip in two of its answers."""
    notebook = json.loads((course.release / NAME / f"{NAME}.ipynb").read_bytes())
    kind = ("right", "wrong", "blank")[number % 3]
    mistaken = random.Random(number).sample(list(QUESTIONS), 2) if kind == "wrong" else []
    for cell in notebook["cells"]:
        if cell["id"] in QUESTIONS and kind != "blank":
            head, answer, slip, *_ = QUESTIONS[cell["id"]]
            written = answer.replace(*slip) if cell["id"] in mistaken else answer
            cell["source"] = f"{head}\n    {written}\n# submission {number}"
    return json.dumps(notebook).encode()
