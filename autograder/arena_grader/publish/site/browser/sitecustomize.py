"""Keeps imports out of the browser's storage while the kernel starts.

The working folder comes first on Python's path, and there each look is a request to the page.
"""

import sys
from typing import Any


class EmptyStorageFinder:
    """A path hook that finds no module in the browser's storage, without looking."""

    def __init__(self, folder: str) -> None:
        if not folder.startswith("/drive"):
            raise ImportError(folder)

    def find_spec(self, *_: Any) -> None:
        return None


def search_storage_last() -> None:
    """Allow imports from the storage again, after every other place."""
    sys.path_hooks.remove(EmptyStorageFinder)
    sys.path_importer_cache.clear()
    sys.path[:] = [*filter(None, sys.path), ""]


sys.path_hooks.insert(0, EmptyStorageFinder)
