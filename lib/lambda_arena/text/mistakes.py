"""The known mistakes, by name."""

import tomllib
from pathlib import Path

from lambda_arena.text import Text

_table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MISTAKES = {name: Text(**words) for name, words in _table.items()}
