"""Time a cold visit to the first check's result, beside a bare JupyterLite's first cell.

python benchmarks/site.py [ROUNDS]
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import nbformat

from arena_grader import api
from arena_grader.formats.files import Files, write_files
from arena_grader.publish.site.build import write_site
from arena_grader.publish.site.jupyterlite import assemble
from arena_grader.publish.site.problems import KERNELSPEC
from arena_grader.publish.site.runtime import pyodide_files, wheel_files

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from lab import chromium, static_host, until_idle

# Selects the cells as far as the first graded one, or all if there is none, and runs them.
RUN = """() => {
    const book = jupyterapp.shell.currentWidget.content;
    const graded = book.widgets.findIndex(cell => cell.model.getMetadata("nbgrader")?.grade);
    book.activeCellIndex = 0;
    book.extendContiguousSelectionTo(Math.max(graded, 0));
    jupyterapp.commands.execute("notebook:run-cell");
}"""
VISITS = {
    "bare": ("bare/lab/index.html?path=first.ipynb", "42"),
    "ours": ("ours/lab/index.html?path=character/character.ipynb", "Not started"),
}


def bare_site() -> Files:
    """A JupyterLite with one cell, and with neither widgets nor anything of ours."""
    cells = [nbformat.v4.new_code_cell("6 * 7")]
    first = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    wheels = {name: wheel for name, wheel in wheel_files().items() if "widgets" not in name}
    return assemble(
        {"first.ipynb": json.dumps(first).encode()}, pyodide_files(), wheels, {}, {}, {}
    )


def visit(host, address: str, result: str) -> tuple[float, float]:
    """Return the seconds and megabytes that a new browser takes to show the result."""
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(300_000)
        host.sent.clear()
        start = perf_counter()
        page.goto(host.url + address)
        until_idle(page)
        page.evaluate(RUN)
        page.locator(".jp-OutputArea-output", has_text=result).first.wait_for(state="attached")
        return perf_counter() - start, sum(host.sent) / 1e6


def main(rounds: int) -> None:
    """Build both sites, visit each in turn, and print the medians."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        api.init(folder / "course")
        write_site(api.Course(folder / "course"), folder / "www" / "ours", ["character"])
        write_files(folder / "www" / "bare", bare_site())
        with static_host(folder / "www") as host:
            results = [{n: visit(host, *VISITS[n]) for n in VISITS} for _ in range(rounds)]
    medians = {}
    for name in VISITS:
        seconds, megabytes = zip(*(each[name] for each in results), strict=True)
        medians[name] = median(seconds)
        print(
            f"{name}: {medians[name]:.1f} s ({min(seconds):.1f} to {max(seconds):.1f}), "
            f"{median(megabytes):.1f} MB uncompressed"
        )
    print(f"ratio {medians['ours'] / medians['bare']:.2f}, medians of {rounds}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
