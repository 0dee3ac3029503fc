"""`arena site`: a static site on which students work."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from arena_grader.cli.options import add_flag
from arena_grader.course import Course
from arena_grader.publish.site.build import Site, write_site
from arena_grader.publish.site.serving import local_server


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    about = "the assignments (default: all that give none away)"
    parser.add_argument("ids", nargs="*", metavar="ID", help=about)
    about = "add these lectures, such as 1 3 (default: all)"
    parser.add_argument("--lectures", nargs="*", metavar="N", help=about)
    about = "where to write it (default: site/)"
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help=about)
    add_flag(parser, "--serve", "then show it on 127.0.0.1")
    parser.add_argument("--port", type=int, help="for --serve (default: 8000, or any free one)")
    about = "npm's pyodide package, if you have no npm"
    parser.add_argument("--runtime", type=Path, metavar="FILE", help=about)


def run(args: Namespace) -> None:
    """Write the site, and serve it if asked."""
    site = write_site(Course(args.course), args.output, args.ids, args.runtime, args.lectures)
    _show(site)
    if args.serve:
        _serve(site.folder, args.port)


def _show(site: Site) -> None:
    published = ", ".join(site.assignments + site.lectures)
    lectures = ["--lectures", *site.lectures] if site.lectures else []
    for name in site.rebuilt:
        print(f"Built {name} first: its handout was missing or out of date.")
    print(
        f"Wrote {site.folder} ({site.size / 1e6:.0f} MB) with {published}. "
        "Copy all of it to any static host."
    )
    for name, others in site.left_out.items():
        print(
            f"Left out {name}: it gives away the answer to {', '.join(others)}. "
            f"Once that closes, run: arena site {' '.join([*site.assignments, name, *lectures])}"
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
            "Those cells will fail on the site: hand out "
            + ("its page from `arena lectures`" if name in site.lectures else "its zip")
            + " instead."
        )


def _serve(folder: Path, port: int | None) -> None:
    with local_server(folder, port) as server, suppress(KeyboardInterrupt):
        print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
