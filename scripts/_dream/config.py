"""The owner's settings, from dreaming-config.json and .autodream.json. Every key is optional."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from . import clock
from .errors import DreamError, Finding, Json
from .names import CONFIG as CONFIG
from .workspace import Workspace, parse_json

AUTODREAM_CONFIG = ".autodream.json"
MAX_PATTERNS = 2000
MAX_PATTERN_CHARS = 1000
CATEGORIES = (
    "People & Relationships",
    "Projects & Work",
    "Preferences & Style",
    "Technical Decisions",
    "Important Events",
    "Lessons Learned",
)


class Settings(NamedTuple):
    soft_bytes: int = 8192
    hard_bytes: int = 10240
    brief_bytes: int = 80 * 1024
    whole_memory: bool = False
    keep_runs: int = 30
    backups_in_git: bool = False
    exclude: tuple[str, ...] = ()
    transcripts: tuple[str, ...] = ()
    chat: bool = False
    review: bool = False
    second_reader: bool = True
    reader_model: str | None = None
    owners: tuple[str, ...] = ()
    asks_host_origin: bool = True
    gate_hours: float = 6
    schedule: str | None = None
    timezone: str | None = None
    model: str | None = None
    delivery_mode: str | None = None
    delivery_channel: str | None = None
    delivery_to: str | None = None
    vault_enabled: bool = False
    vault_path: str | None = None
    max_lines: int = 200
    lookback_days: int = 30
    categories: tuple[str, ...] = CATEGORIES
    pins: tuple[str, ...] = ("⚠️", "IMPORTANT", "NEVER", "ALWAYS")
    trigger_hours: float = 24
    trigger_files: int = 5
    warnings: tuple[Finding, ...] = ()


_Kind = tuple[str, Callable[[Any], bool]]


def _whole(least: int) -> _Kind:
    return f"a whole number, {least} or more", lambda value: type(value) is int and value >= least


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) and text.strip() for text in value)


_HOURS: _Kind = "a number, 0 or more", lambda value: type(value) in (int, float) and 0 <= value < 1e9
_SWITCH: _Kind = "true or false", lambda value: isinstance(value, bool)
_TEXT: _Kind = "a string", lambda value: isinstance(value, str)
_TEXTS: _Kind = "a list of strings, none blank", _are_texts
_PATTERNS: _Kind = (
    f"a list of at most {MAX_PATTERNS:,} strings, none blank or over {MAX_PATTERN_CHARS:,} characters",
    lambda value: _are_texts(value) and len(value) <= MAX_PATTERNS and max(map(len, ["", *value])) <= MAX_PATTERN_CHARS,
)

_KEYS: dict[str, tuple[str, _Kind]] = {
    "index.softBytes": ("soft_bytes", _whole(256)),
    "index.hardBytes": ("hard_bytes", _whole(256)),
    "brief.maxBytes": ("brief_bytes", _whole(4096)),
    "brief.wholeMemory": ("whole_memory", _SWITCH),
    "backups.keepRuns": ("keep_runs", _whole(1)),
    "backups.inGit": ("backups_in_git", _SWITCH),
    "exclude": ("exclude", _PATTERNS),
    "sources.transcripts": ("transcripts", _TEXTS),
    "sources.chat": ("chat", _SWITCH),
    "safety.requireConfirmation": ("review", _SWITCH),
    "secondReader": ("second_reader", _SWITCH),
    "readerModel": ("reader_model", _TEXT),
    "trust.owners": ("owners", _TEXTS),
    "trust.hostOrigin": ("asks_host_origin", _SWITCH),
    "gate.minHours": ("gate_hours", _HOURS),
    "schedule": ("schedule", _TEXT),
    "timezone": ("timezone", _TEXT),
    "model": ("model", _TEXT),
    "delivery.mode": ("delivery_mode", ('"none" or "announce"', lambda value: value in ("none", "announce"))),
    "delivery.channel": ("delivery_channel", _TEXT),
    "delivery.to": ("delivery_to", _TEXT),
    "obsidian.enabled": ("vault_enabled", _SWITCH),
    "obsidian.vaultPath": ("vault_path", _TEXT),
    "targets.obsidian.enabled": ("vault_enabled", _SWITCH),
    "targets.obsidian.vaultPath": ("vault_path", _TEXT),
    "maxLines": ("max_lines", _whole(20)),
    "lookbackDays": ("lookback_days", _whole(1)),
    "categories": ("categories", _TEXTS),
    "preservePatterns": ("pins", _TEXTS),
    "triggerThreshold.minHoursSinceLastRun": ("trigger_hours", _HOURS),
    "triggerThreshold.minNewFiles": ("trigger_files", _whole(0)),
}
# Peers keep these in the same files; they are no mistake of the owner's.
_PEER_KEYS = {
    *("$schema", "obsidian.formatting", "targets.obsidian.formatting", "lastRun", "filesProcessedAtLastRun"),
    *("memoryDir", "memoryIndex", "backupDir", "reportDir"),
}
_GROUPS = {key.rsplit(".", depth)[0] for key in _KEYS for depth in range(1, key.count(".") + 1)}


def load(workspace: Workspace) -> Settings:
    """The workspace's settings. Raises CONFIG_INVALID rather than guess: a misread `exclude` would leak."""
    # memory-dreaming asks before every write, so its users expect that until they say otherwise.
    values: Json = {"review": workspace.exists("memory/dreaming-log.md")}
    warnings = []
    for file in (AUTODREAM_CONFIG, CONFIG):
        for key, value in _flatten(_read(workspace, file)):
            if key in _PEER_KEYS or value is None:
                continue
            if key in _GROUPS:
                raise _invalid(file, key, "an object")
            if key not in _KEYS:
                warnings.append(_unknown(file, key))
                continue
            field, (expected, is_valid) = _KEYS[key]
            if isinstance(value, float) and value.is_integer():
                value = int(value)  # 16000.0, as some programs write it
            if not is_valid(value):
                raise _invalid(file, key, expected)
            values[field] = tuple(value) if isinstance(value, list) else value
    if values.get("timezone") and not clock.zone_named(values["timezone"]):
        message = f"The setting timezone is {values['timezone'][:80]!r}, which this machine does not know as a zone."
        remedy = "Write it like Europe/Berlin. Until then, days are those of the host's zone, or the machine's."
        warnings.append(Finding("TIMEZONE_UNKNOWN", message, remedy))
    settings = Settings(**values, warnings=tuple(warnings))
    if settings.soft_bytes <= settings.hard_bytes:
        return settings
    if "soft_bytes" not in values:
        return settings._replace(soft_bytes=settings.hard_bytes * 4 // 5)
    if "hard_bytes" not in values:
        return settings._replace(hard_bytes=settings.soft_bytes * 5 // 4)
    raise _invalid(CONFIG, "index.softBytes", "at most index.hardBytes")


def _read(workspace: Workspace, file: str) -> Json:
    def without_repeats(pairs: list[tuple[str, object]]) -> Json:
        """JSON keeps the last of two keys, so a second `exclude` would silently switch the first off."""
        group: Json = {}
        for key, value in pairs:
            if key in group and group[key] != value:
                raise _invalid(file, key[:80], "given only once")
            group[key] = value
        return group

    data = workspace.read(file)
    return {} if data is None else parse_json(data, file, without_repeats)


def _flatten(group: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in group.items():
        if isinstance(value, dict) and prefix + name in _GROUPS:
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _invalid(file: str, key: str, expected: str) -> DreamError:
    message = f"{file}: {key} must be {expected}."
    return DreamError("CONFIG_INVALID", message, f"Correct or remove {key}. Nothing was changed.", file=file, key=key)


def _unknown(file: str, key: str) -> Finding:
    nearest = get_close_matches(key, [*_KEYS, *_GROUPS], n=1, cutoff=0)[0]
    message = f"{file}: {key[:80]} is not a setting; the nearest is {nearest}."
    return Finding("CONFIG_UNKNOWN_KEY", message, "Rename or remove it.", file)
