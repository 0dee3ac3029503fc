"""Read dates, times and zones without guessing. The gradebook keeps UTC with no zone attached."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from arena_grader.formats.errors import ArenaError

EXAMPLE = '"2026-10-24 23:59 Asia/Shanghai"'
# Within these, no change of zone and no extension can overflow a `datetime`.
YEARS = range(1970, 9999)

# Abbreviations with one common meaning, by a place that uses them. CST, IST and BST have several.
_ABBREVIATED = {
    "America/New_York": "EST EDT",
    "America/Chicago": "CDT",
    "America/Denver": "MST MDT",
    "America/Los_Angeles": "PST PDT",
    "Europe/Berlin": "CET CEST",
    "Europe/Athens": "EET EEST",
    "Asia/Hong_Kong": "HKT",
    "Asia/Tokyo": "JST",
    "Asia/Seoul": "KST",
    "Australia/Sydney": "AEST AEDT",
    "Pacific/Auckland": "NZST NZDT",
}
_OFFSET = r"(?:UTC|GMT)?\s*([+-])(\d{1,2})(?::?(\d\d))?"
_CLOCK_AND_ZONE = re.compile(
    r"(.*\d:\d\d(?:[.,]\d+)?(?:\s*[ap]\.?m\b\.?)?|.*\d\s*[ap]\.?m\b\.?)\s*(.*)",
    re.IGNORECASE,
)


def find_zone(name: str) -> tzinfo:
    """Read a zone from a place, an offset, or an abbreviation that has one meaning."""
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if offset := re.fullmatch(_OFFSET, name, re.IGNORECASE):
        hours, minutes = int(offset[2]), int(offset[3] or 0)
        if hours > 14 or minutes > 59:
            raise ArenaError(f"{name} is not an offset from UTC")
        return timezone(int(f"{offset[1]}1") * timedelta(hours=hours, minutes=minutes))
    for place, abbreviations in _ABBREVIATED.items():
        if name.upper() in abbreviations.split():
            return ZoneInfo(place)
    if "/" in name:
        for known in available_timezones():
            if known.lower() == name.lower().replace(" ", "_"):
                return ZoneInfo(known)
    raise ArenaError(
        f"the zone {name!r} is unknown or has several meanings: give a place, such as "
        "Asia/Shanghai or America/Chicago, or an offset, such as +08:00"
    )


def read_instant(text: str, default_zone: str | None, home_zones: Sequence[str] = ()) -> datetime:
    """Read a date, a time and a zone, as people write them.

    `default_zone` is for text that names none. `home_zones` say what CST or IST means.
    """
    local, zone_name = read_clock(text)
    for home in home_zones if zone_name.isalpha() else ():
        for fold in (0, 1):
            moment = local.replace(tzinfo=find_zone(home), fold=fold)
            if moment.tzname() == zone_name.upper():
                return moment
    if not (zone_name := zone_name or default_zone or ""):
        raise ArenaError(
            f"{text!r} names no time zone: write it as {EXAMPLE}, or set c.Arena.timezone"
        )
    return _in_zone(local, zone_name)


def read_clock(text: str) -> tuple[datetime, str]:
    """Split text into its date and time of day, and its zone's name, which may be empty."""
    text = re.sub(r"(\d+)年(\d+)月(\d+)日\s*", r"\1-\2-\3 ", text.strip().replace("：", ":"))
    # An offset such as +08:00 looks like a clock, so it comes off first.
    offset = (
        re.search(rf"(?<=[\dmM.])\s*({_OFFSET})$", text)
        if re.search(r":\d\d.*[+-]|[mM]\s*\S*[+-]", text)
        else None
    )
    parts = _CLOCK_AND_ZONE.fullmatch(text[: offset.start()] if offset else text)
    if not parts:
        raise ArenaError(f"{text!r} needs a date and a time of day, as in {EXAMPLE}")
    local = _read_local(parts[1])
    if local.year not in YEARS:
        raise ArenaError(f"{text!r} is out of range: the year must be {YEARS[0]} to {YEARS[-1]}")
    return local, parts[2] + (offset[1] if offset else "")


def _in_zone(local: datetime, zone_name: str) -> datetime:
    zone = find_zone(zone_name)
    moment = local.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        if zone_name.upper() == moment.replace(fold=1).tzname():
            return moment.replace(fold=1)
        if zone_name.upper() != moment.tzname():
            raise ArenaError(
                f"{local} happens twice or never in {zone}, as the clocks change: give an offset"
            )
    if isinstance(zone, ZoneInfo) and "/" not in zone_name and moment.tzname() != zone_name.upper():
        raise ArenaError(
            f"on that day {zone} keeps {moment.tzname()}, not {zone_name}: give the place or an offset"
        )
    return moment


def _read_local(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser
    year_first = re.match(r"\d{4}\D", text) is not None
    try:
        # Whatever the text leaves open makes these readings differ.
        readings = {
            parser.parse(
                text, default=default, dayfirst=day_first and not year_first, ignoretz=True
            )
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            for day_first in (False, True)
        }
    except (ValueError, OverflowError):
        raise ArenaError(f"{text!r} is not a date and time: write it as {EXAMPLE}") from None
    if len(readings) > 1 or not re.search(r"\d{4}", text):
        raise ArenaError(f"{text!r} could mean more than one day: write it as {EXAMPLE}")
    reading: datetime = readings.pop()
    return reading


def in_utc(moment: datetime) -> datetime:
    """Convert to UTC, with no zone attached."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def read_timestamp(content: bytes, home_zones: Sequence[str] = ()) -> datetime | None:
    """The time in a submission's timestamp.txt. As in nbgrader, one with no zone is in UTC."""
    text = content.decode("utf-8-sig", errors="replace").strip()
    return in_utc(read_instant(text, "UTC", home_zones)) if text else None


def as_timestamp(moment: datetime) -> bytes:
    """Write an instant as the content of a timestamp.txt."""
    return f"{for_gradebook(in_utc(moment))} UTC".encode()


def for_gradebook(moment: datetime | None) -> str | None:
    """Write a time in UTC as nbgrader stores it."""
    return moment.isoformat(" ", "microseconds") if moment else None
