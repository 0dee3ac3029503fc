"""`arena site`"""

from contextlib import suppress
from pathlib import Path

from arena_grader.course import Course
from arena_grader.publish.site.build import write_site
from arena_grader.publish.site.serving import local_server


def write(course: Course, ids: list[str], folder: Path | None, runtime: Path | None) -> Path:
    site = write_site(course, folder, ids, runtime)
    for name in site.rebuilt:
        print(f"Built {name} first: its handout was missing or out of date.")
    print(
        f"Wrote {site.folder} ({site.size / 1e6:.0f} MB) with {', '.join(site.assignments)}. "
        "Copy all of it to any static host."
    )
    for name, others in site.left_out.items():
        print(
            f"Left out {name}: it gives away the answer to {', '.join(others)}. "
            f"Once that closes, run: arena site {' '.join([*site.assignments, name])}"
        )
    for name, others in site.gives_away.items():
        print(
            f"Warning: {name} gives away the answer to {', '.join(others)}. "
            "Publish this site only after that closes."
        )
    if site.withdrawn:
        print(f"No longer on the site: {', '.join(site.withdrawn)}.")
    for name, packages in site.missing_packages.items():
        print(
            f"Warning: {name} imports {', '.join(packages)}, which the browser's Python lacks. "
            "Those cells will fail on the site: hand out its zip instead."
        )
    return site.folder


def serve(folder: Path, port: int | None) -> None:
    with local_server(folder, port) as server, suppress(KeyboardInterrupt):
        print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
