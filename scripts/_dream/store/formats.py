"""Reading our own JSON files, each of which names its format and version in `schema`."""

from __future__ import annotations

from _dream import cli
from _dream.errors import BadFileError, DreamError, Json
from _dream.workspace import Workspace


def load(workspace: Workspace, path: str, schema: str) -> Json | None:
    """Return the file's object, or None if it is missing, damaged or of an earlier version.

    Raises STATE_SCHEMA_UNSUPPORTED if a later release wrote it: to pass that over would lose what it holds.
    """
    try:
        data = workspace.json(path) or {}
    except BadFileError as error:
        if error.code in ("INVALID_JSON", "ENCODING_AMBIGUOUS"):
            return None
        raise
    refuse_if_later(workspace, path, data, schema)
    return data if data.get("schema") == schema else None


def refuse_if_later(workspace: Workspace, path: str, data: Json, schema: str) -> None:
    name, _, known = schema.rpartition(".v")
    version = str(data.get("schema")).removeprefix(f"{name}.v")
    if version.isdecimal() and int(version) > int(known):
        message = f"{path} is in a format that this release does not know."
        advice = f"Upgrade the skill, or the owner runs: {inspect_command(workspace)}"
        raise DreamError("STATE_SCHEMA_UNSUPPORTED", message, advice)


def inspect_command(workspace: Workspace) -> str:
    return cli.command("delta_state.py", "inspect-state", workspace.root)


def path_of_run(folder: str, run_id: str) -> str:
    return f"{folder}/{run_id[:4]}/{run_id}.json"


def runs_in(workspace: Workspace, folder: str) -> list[str]:
    """Return the ids of the runs that have a file under `folder`, oldest first."""
    found = []
    for year in filter(str.isdecimal, workspace.names(folder)):
        found += [name[:-5] for name in workspace.names(f"{folder}/{year}") if name.endswith(".json")]
    return found
