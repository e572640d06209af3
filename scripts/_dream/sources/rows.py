"""JSON Lines, which the host and the plugin append to, so that any line may be torn."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator

from _dream.errors import Json


def numbered(data: bytes) -> Iterator[tuple[int, object]]:
    """Yield each line's number and value, which is None for a broken line."""
    for number, line in enumerate(io.BytesIO(data), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError):
            yield number, None


def of_plugin(data: bytes) -> list[Json]:
    """Return the whole rows that are of the version that this release knows."""
    return [row for _, row in numbered(data) if isinstance(row, dict) and row.get("v") == 1]
