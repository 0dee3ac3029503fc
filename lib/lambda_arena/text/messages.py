"""The one loader of messages. A file is read when its first message is needed.

name.en = "Words, with {placeholders}, and any $CONSTANT of the package that holds the file"
name.zh = "..."
name.when = "optional: a regular expression for the errors that this message explains"
other_name = "name"
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from importlib import import_module
from pathlib import Path
from string import Template
from typing import Any

from lambda_arena.text import Text

Entries = dict[str, Any]

_LIBRARY = Path(__file__).parents[1]
_made: list["Messages"] = []


class Messages(Mapping[str, Text]):
    """The messages of the library's files that fit a glob, by key or as attributes."""

    def __init__(self, glob: str, overriding: Callable[[], Entries] = dict) -> None:
        self._glob, self._overriding = glob, overriding
        self._patterns: dict[str, str] = {}
        _made.append(self)

    @cached_property
    def _texts(self) -> dict[str, Text]:
        texts: dict[str, Text] = {}
        for entries in (*map(_read, sorted(_LIBRARY.glob(self._glob))), self._overriding()):
            for name, entry in entries.items():
                texts[name] = (
                    texts[entry] if isinstance(entry, str) else Text(entry["en"], entry["zh"])
                )
                if isinstance(entry, dict) and "when" in entry:
                    self._patterns[name] = entry["when"]
        return texts

    def explaining(self, error: str) -> list[str]:
        """The names of the messages whose `when` fits this error."""
        return [n for n in self if n in self._patterns and re.search(self._patterns[n], error)]

    def __getattr__(self, name: str) -> Text:
        if name.startswith("_") or name not in self:
            raise AttributeError(f"{self._glob} has no message {name}")
        return self[name]

    def __getitem__(self, name: str) -> Text:
        return self._texts[name]

    def __setitem__(self, name: str, words: Text) -> None:
        self._texts[name] = words

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


def read_ahead() -> None:
    """Load the message files now, so that each fork of this process need not."""
    for messages in _made:
        len(messages)


def _read(path: Path) -> Entries:
    source = path.read_text(encoding="utf-8")
    if "$" in source:
        package = import_module(f"lambda_arena.{path.parent.name}")
        source = Template(source).safe_substitute(vars(package))
    return tomllib.loads(source)
