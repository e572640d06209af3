"""The time, which SIGNAL_DREAMING_NOW overrides for simulations and tests."""

from __future__ import annotations

import os
from datetime import datetime, timedelta, timezone

from .errors import DreamError


def now() -> datetime:
    """An aware time in the owner's zone, since logs are named for the local day."""
    override = os.environ.get("SIGNAL_DREAMING_NOW")
    if not override:
        return datetime.now().astimezone()
    moment = parse(override)
    if moment is None:
        raise DreamError(
            "INVALID_TIME",
            f"SIGNAL_DREAMING_NOW is {override!r}, which is not an ISO time.",
            "Unset it, or write it like 2026-03-04T07:00:00Z.",
        )
    return moment


def parse(text: object) -> datetime | None:
    """An ISO time, taken as local if it names no zone; None for anything else."""
    if not isinstance(text, str):
        return None
    try:
        moment = datetime.fromisoformat(text.strip().replace("Z", "+00:00"))
        return moment if moment.tzinfo else moment.astimezone()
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
    """Infinite if the time is missing. A time in the future counts by its distance, so a wrong clock cannot jam."""
    moment = parse(stamped)
    return abs((now() - moment).total_seconds()) / 3600 if moment else float("inf")
