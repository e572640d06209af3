"""Reading our own JSON files, each of which names its format and version in `schema`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from _dream import cli
from _dream.errors import BadFileError, DreamError, Json
from _dream.workspace import Workspace, parse_json

Join = Callable[[str, Any, Any], Any]  # from a key and the two values that a merge left it, to the one that stands


def later(_key: str, ours: Any, theirs: Any) -> Any:
    """Times, run ids and counts only grow."""
    return max(ours, theirs)


def all_words(key: str, ours: Any, theirs: Any) -> Any:
    """For sets that are stored as one string."""
    return " ".join(sorted({*ours.split(), *theirs.split()})) if isinstance(ours, str) else later(key, ours, theirs)


def load(workspace: Workspace, path: str, schema: str, types: Mapping[str, type], join: Join = later) -> Json | None:
    """None if the file is not there. Keys of `types` may be missing or null, but not of another type."""
    data = read(workspace, path, join)
    return None if data is None else checked(workspace, path, data, schema, types)


def read(workspace: Workspace, path: str, join: Join = later) -> Json | None:
    """A git merge leaves conflict markers, or a key twice. Both sides count, and `workspace.joined` is told."""
    is_merged = False

    def from_pairs(pairs: list[tuple[str, Any]]) -> Json:
        nonlocal is_merged
        found: Json = {}
        for key, value in pairs:
            is_merged |= key in found
            ours = found.get(key)
            if ours is None or value is None or ours == value:
                found[key] = value if ours is None else ours
            elif isinstance(ours, dict) and isinstance(value, dict):
                found[key] = from_pairs([*ours.items(), *value.items()])
            elif key == "schema":
                raise unsupported(workspace, path)
            elif type(ours) is type(value) and not isinstance(value, list):
                found[key] = join(key, ours, value)
            else:
                raise corrupt(workspace, f"{path}: a merge left two values of {key} that cannot be joined.")
        return found

    try:
        if (data := workspace.read(path)) is None:
            return None
        versions = [data]
        if b"<<<<<<<" in data:
            from .merge_sides import sides

            versions = [side.encode() for side in sides(workspace.text(path))]
        whole = from_pairs([pair for each in versions for pair in parse_json(each, path, from_pairs).items()])
    except BadFileError as error:
        if error.code in ("INVALID_JSON", "ENCODING_AMBIGUOUS"):
            raise corrupt(workspace, error.message) from None
        raise
    if is_merged:
        workspace.joined[path] = whole
    return whole


def checked(workspace: Workspace, path: str, data: Json, schema: str, types: Mapping[str, type]) -> Json:
    if data.get("schema") != schema:
        versioned = {"schema", "schemaVersion", "version"} & data.keys()
        raise unsupported(workspace, path) if versioned else corrupt(workspace, f"{path} names no format.")
    for key, expected in types.items():
        if data.get(key) is not None and not isinstance(data[key], expected):
            raise corrupt(workspace, f"{path}: {key} has the wrong type.")
    return data


def corrupt(workspace: Workspace, message: str) -> DreamError:
    return DreamError("STATE_INVALID", message, f"The owner runs: {_inspect(workspace)}")


def unsupported(workspace: Workspace, path: str) -> DreamError:
    message = f"{path} is in a format that this release does not know."
    return DreamError(
        "STATE_SCHEMA_UNSUPPORTED", message, f"Upgrade the skill, or the owner runs: {_inspect(workspace)}"
    )


def _inspect(workspace: Workspace) -> str:
    return cli.command("delta_state.py", "inspect-state", workspace.root)
