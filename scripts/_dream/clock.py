"""The time in the owner's zone, which SIGNAL_DREAMING_NOW overrides for simulations and tests."""

from __future__ import annotations

import os
import zoneinfo
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo

from .errors import DreamError

_zone: tzinfo | None = None  # None for the machine's


def zone_named(name: str | None) -> tzinfo | None:
    """A zone such as Europe/Berlin, in any letter case as the host takes it. None if there is no such zone."""
    if not name:
        return None
    with suppress(KeyError, ValueError, OSError):
        return zoneinfo.ZoneInfo(name)
    known = (key for key in zoneinfo.available_timezones() if key.lower() == name.strip().lower())
    return next(map(zoneinfo.ZoneInfo, known), None)


def use_zone(*names: str | None) -> None:
    """From now on, days are those of the first of these zones that exists, or else the machine's."""
    global _zone
    _zone = next(filter(None, map(zone_named, names)), None)


def now() -> datetime:
    """An aware time in the owner's zone, since logs are named for the local day."""
    return local(_override() or datetime.now(timezone.utc))


def local(moment: datetime) -> datetime:
    """The same moment in the owner's zone. An override with an offset from UTC stands for the machine's zone too."""
    override = _override()
    return moment.astimezone(_zone or (override.tzinfo if override and override.utcoffset() else None))


def day_of(time: object) -> str:
    """The owner's day at an ISO time, or at so many seconds since 1970. Empty for anything else."""
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromtimestamp(time, timezone.utc) if isinstance(time, float) else parse(time)
        return local(moment).date().isoformat() if moment else ""
    return ""


def _override() -> datetime | None:
    override = os.environ.get("SIGNAL_DREAMING_NOW")
    if not override:
        return None
    moment = parse(override)
    if moment is None:
        message = f"SIGNAL_DREAMING_NOW is {override!r}, which is not an ISO time."
        raise DreamError("INVALID_TIME", message, "Unset it, or write it like 2026-03-04T07:00:00Z.")
    return moment


def parse(text: object) -> datetime | None:
    """An ISO time, taken as local if it names no zone; None for anything else."""
    if not isinstance(text, str):
        return None
    try:
        moment = datetime.fromisoformat(text.strip().replace("Z", "+00:00"))
        if moment.tzinfo:
            return moment
        return moment.replace(tzinfo=_zone) if _zone else moment.astimezone()
    except (ValueError, OverflowError):
        return None


def stamp(moment: datetime | None = None) -> str:
    """The stored form of a time: UTC with milliseconds."""
    return (moment or now()).astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def today(days_ago: int = 0) -> str:
    return (now().date() - timedelta(days=days_ago)).isoformat()


def latest_day() -> str:
    """The last date that a source can truly have: whoever wrote it may be in a zone where it is tomorrow."""
    return today(-1)


def hours_since(stamped: object) -> float:
    """Hours from a time to now, in either direction so that a wrong clock cannot jam. Infinite if there is none."""
    moment = parse(stamped)
    return abs((now() - moment).total_seconds()) / 3600 if moment else float("inf")


def weekday(day: str) -> str:
    """The English name of an ISO date's day. Python sets no locale unless it is told to."""
    try:
        return date.fromisoformat(day).strftime("%A")
    except ValueError:
        return "on"
