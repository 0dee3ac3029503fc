"""Serve a site on this machine, as a plain static host would."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from arena_grader.course import ArenaError

USUAL_PORT = 8000


class Handler(SimpleHTTPRequestHandler):
    """Sends files with the right types, and logs nothing."""

    # Windows takes these from its registry, where other programs spoil them.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".css": "text/css",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    """A threaded server that stays quiet about dropped connections."""

    request_queue_size = 128  # a page asks for many files at once

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignore the error: a browser hangs up on what it no longer wants."""


def local_server(folder: Path, port: int | None = None) -> Server:
    """Return a server for the folder, listening on 127.0.0.1.

    With no port given it tries the usual one first, because browsers keep work apart by port.
    """
    try:
        address = ("127.0.0.1", USUAL_PORT if port is None else port)
        return Server(address, partial(Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        if port is None:
            return local_server(folder, 0)
        raise ArenaError(f"port {port} cannot be used ({error}): choose another") from None
