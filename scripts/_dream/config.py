"""The owner's settings, from dreaming-config.json and .autodream.json. Every key is optional."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Annotated, Any, NamedTuple, Optional, get_type_hints

from . import clock
from .errors import DreamError, Finding, Json
from .names import CONFIG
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
PINS = ("⚠️", "IMPORTANT", "NEVER", "ALWAYS")

Texts = tuple[str, ...]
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
_MODE: _Kind = '"none" or "announce"', lambda value: value in ("none", "announce")


class Settings(NamedTuple):
    """Each setting, with the kind of value that it takes and its keys in the file."""

    soft_bytes: Annotated[int, _whole(256), "index.softBytes"] = 8192
    hard_bytes: Annotated[int, _whole(256), "index.hardBytes"] = 10240
    brief_bytes: Annotated[int, _whole(4096), "brief.maxBytes"] = 80 * 1024
    whole_memory: Annotated[bool, _SWITCH, "brief.wholeMemory"] = False
    keep_runs: Annotated[int, _whole(1), "backups.keepRuns"] = 30
    backups_in_git: Annotated[bool, _SWITCH, "backups.inGit"] = False
    exclude: Annotated[Texts, _PATTERNS, "exclude"] = ()
    transcripts: Annotated[Texts, _TEXTS, "sources.transcripts"] = ()
    chat: Annotated[bool, _SWITCH, "sources.chat"] = False
    review: Annotated[bool, _SWITCH, "safety.requireConfirmation"] = False
    second_reader: Annotated[bool, _SWITCH, "secondReader"] = True
    reader_model: Annotated[Optional[str], _TEXT, "readerModel"] = None
    owners: Annotated[Texts, _TEXTS, "trust.owners"] = ()
    asks_host_origin: Annotated[bool, _SWITCH, "trust.hostOrigin"] = True
    gate_hours: Annotated[float, _HOURS, "gate.minHours"] = 6
    schedule: Annotated[Optional[str], _TEXT, "schedule"] = None
    timezone: Annotated[Optional[str], _TEXT, "timezone"] = None
    model: Annotated[Optional[str], _TEXT, "model"] = None
    delivery_mode: Annotated[Optional[str], _MODE, "delivery.mode"] = None
    delivery_channel: Annotated[Optional[str], _TEXT, "delivery.channel"] = None
    delivery_to: Annotated[Optional[str], _TEXT, "delivery.to"] = None
    vault_enabled: Annotated[bool, _SWITCH, "obsidian.enabled", "targets.obsidian.enabled"] = False
    vault_path: Annotated[Optional[str], _TEXT, "obsidian.vaultPath", "targets.obsidian.vaultPath"] = None
    max_lines: Annotated[int, _whole(20), "maxLines"] = 200
    lookback_days: Annotated[int, _whole(1), "lookbackDays"] = 30
    categories: Annotated[Texts, _TEXTS, "categories"] = CATEGORIES
    pins: Annotated[Texts, _TEXTS, "preservePatterns"] = PINS
    trigger_hours: Annotated[float, _HOURS, "triggerThreshold.minHoursSinceLastRun"] = 24
    trigger_files: Annotated[int, _whole(0), "triggerThreshold.minNewFiles"] = 5
    warnings: tuple[Finding, ...] = ()


_KEYS: dict[str, tuple[str, _Kind]] = {
    key: (field, annotation.__metadata__[0])
    for field, annotation in get_type_hints(Settings, include_extras=True).items()
    for key in getattr(annotation, "__metadata__", ())[1:]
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
