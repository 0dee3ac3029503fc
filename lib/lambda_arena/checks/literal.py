"""Write a value out as Python code, so that `arena build --accept` can put it into a check."""

import json
import math
from contextlib import suppress
from typing import TypeVar

from lambda_arena.checks.values import ordinary

LITERAL_MIME = "application/vnd.lambda-arena.literal+json"

Value = TypeVar("Value")


def literal_of(value: object) -> str:
    """The literal that a check takes as equal to this value. Raises TypeError if there is none."""
    match value := ordinary(value):
        case float() if not math.isfinite(value):
            return f'{"-" * (value < 0)}float("{abs(value)}")'
        case str() if value.isprintable() and '"' not in value:
            return json.dumps(value, ensure_ascii=False)
        case None | int() | float() | complex() | str() | bytes():
            return repr(value)
        case list():
            return f"[{', '.join(map(literal_of, value))}]"
        case tuple():
            return f"({', '.join(map(literal_of, value))}{',' * (len(value) == 1)})"
        case set():
            return f"{{{', '.join(sorted(map(literal_of, value)))}}}" if value else "set()"
        case dict():
            pairs = (f"{literal_of(key)}: {literal_of(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
    raise TypeError(f"a {type(value).__name__} has no literal")


def publish(value: Value, key: int) -> Value:
    """Tell the build which value the comparison with this key has met, and hand the value on."""
    from IPython.display import publish_display_data

    with suppress(TypeError, RecursionError):
        publish_display_data({LITERAL_MIME: {"key": key, "literal": literal_of(value)}})
    return value
