"""Reading our own JSON files, each of which names its format and version in `schema`."""

from __future__ import annotations

from collections.abc import Mapping

from .. import cli
from ..errors import BadFileError, DreamError, Json
from ..workspace import Workspace


def load(workspace: Workspace, path: str, schema: str, types: Mapping[str, type]) -> Json | None:
    """None if the file is not there. Keys of `types` may be missing or null, but not of another type."""
    data = read(workspace, path)
    return None if data is None else checked(workspace, path, data, schema, types)


def read(workspace: Workspace, path: str) -> Json | None:
    try:
        return workspace.json(path)
    except BadFileError as error:
        if error.code in ("INVALID_JSON", "ENCODING_AMBIGUOUS"):
            raise corrupt(workspace, error.message) from None
        raise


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
