"""Slips of typing: where Python cannot read a student's code, and what to type there."""

from lambda_arena.diagnosis.slips.compiling import error_in, without_magics
from lambda_arena.diagnosis.slips.isolating import isolate
from lambda_arena.text import Text


def describe_slips(source: str) -> list[Text]:
    """One sentence for each function, or other statement, that a notebook could not compile."""
    if not error_in(without_magics(source)):
        return []
    return [slip.words for slip in isolate(source).slips]
