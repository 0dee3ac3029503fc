"""Instants, read without guessing. The gradebook keeps them in UTC with no zone attached."""

from datetime import UTC, datetime

from arena_grader.course import ArenaError


def read_timestamp(content: bytes) -> datetime | None:
    """The time in a submission's timestamp.txt."""
    text = content.decode("utf-8-sig", errors="replace").strip()
    try:
        moment = datetime.fromisoformat(text.removesuffix(" UTC")) if text else None
    except ValueError:
        raise ArenaError(f"{text!r} is not a time") from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment


def for_gradebook(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None
