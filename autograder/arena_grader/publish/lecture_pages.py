"""Export each lecture as one HTML file for students, which reads offline and omits the Notes."""

from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbclient import execute
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter

from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import write_file
from arena_grader.publish.lectures import lecture_paths, read_lecture, without_notes

WIDGET = "application/vnd.jupyter.widget-view+json"
# JupyterLab's style sheet cuts off whatever is wider than the screen.
_WRAP_LONG_LINES = """
body.jp-Notebook :is(pre, pre code) { white-space: pre-wrap; word-break: normal; overflow-wrap: anywhere; }
body.jp-Notebook .jp-InputPrompt { display: none; }
body.jp-Notebook .jp-RenderedHTMLCommon { overflow-x: auto; overflow-wrap: break-word; }
body.jp-Notebook .jp-RenderedHTMLCommon img { max-width: 100%; height: auto; }
@media (max-width: 560px) {
  body.jp-Notebook { padding: 4px; }
  body.jp-Notebook .jp-Collapser { display: none; }
  body.jp-Notebook .jp-RenderedHTMLCommon { padding-right: 0; }
  body.jp-Notebook .jp-RenderedHTMLCommon pre { margin: 8px 0; }
  body.jp-Notebook :is(pre, pre code, table) { font-size: 12px; }
}
"""


def write_lecture_pages(course: Course) -> list[Path]:
    """Run each lecture, and write its page into lectures/. If one fails, no page is written."""
    lectures = lecture_paths(course)
    names = {path.name for path in lectures}
    pages = {
        course.root / "lectures" / f"{path.stem}.html": _standalone(_html(path), names)
        for path in lectures
    }
    for path, page in pages.items():
        write_file(path, page.encode())
    return list(pages)


def _executed(path: Path) -> Any:
    notebook = read_lecture(path)
    try:
        return execute(
            notebook,
            cwd=str(path.parent),
            kernel_name="python3",
            store_widget_state=False,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
        )
    except CellExecutionError as error:
        raise ArenaError(
            f"{path} stops with {error.ename}: {error.evalue}. "
            "Mend the cell, or tag it raises-exception if the error is the lesson."
        ) from None
    except DeadKernelError:
        raise ArenaError(f"the kernel died while running {path}") from None


def _html(path: Path) -> str:
    notebook = without_notes(_executed(path))
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)  # which leaves a panel's picture
    exporter = HTMLExporter(
        embed_images=True, exclude_input_prompt=True, exclude_output_prompt=True
    )
    resources = {"metadata": {"name": path.stem, "path": str(path.parent)}}
    return exporter.from_notebook_node(notebook, resources)[0]


def _standalone(html: str, lectures: Collection[str]) -> str:
    """Remove scripts, which come from the network, and links to files that students lack."""
    page = BeautifulSoup(html, "html.parser")
    for script in page.select("script"):
        script.decompose()
    for head in page.select("head"):
        head.append(page.new_tag("style", string=_WRAP_LONG_LINES))
    for link in page.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if address.scheme in ("http", "https", "mailto") or not address.path:
            continue
        if unquote(address.path).removeprefix("./") in lectures:
            link["href"] = address._replace(
                path=address.path.removesuffix("ipynb") + "html"
            ).geturl()
        else:
            link.unwrap()
    return str(page)
