"""One sync, top to bottom: work out every note's new bytes, show them, and write them if asked to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from _dream import cli, config, files
from _dream.encoding import decode
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.markdown import blocks, pointers, words
from _dream.names import CONFIG, INDEX, folded
from _dream.privacy import diffs, secrets
from _dream.privacy.screen import Screen
from _dream.run.context import Context
from _dream.workspace import STATE_DIR, Workspace, read_file

from . import folder, pages, region
from .folder import Vault
from .links import SHARED_FOOTER, Linker
from .region import Region

OUTCOMES = ("created", "updated", "emptied", "unchanged")
Contents = dict[str, tuple[str, str]]  # each page's tags and body, by its origin


class NoteChange(NamedTuple):
    path: str
    outcome: str  # one of OUTCOMES
    data: bytes = b""
    diff: str = ""  # of our regions alone: the owner's text is never printed


def run(workspace: Workspace, apply: bool) -> Json:
    """Return what a sync changes, and with `apply` write it."""
    settings = config.load(workspace)
    result: Json = {"ok": True, "enabled": False, "applied": False, "summary": "", **{key: [] for key in OUTCOMES}}
    result.update(conflicts=[], warnings=as_json(list(settings.warnings)), diff="")
    if not settings.vault_enabled or not (configured := (settings.vault_path or "").strip()):
        lacking = "obsidian.vaultPath is not set" if settings.vault_enabled else "obsidian.enabled is not true"
        return {**result, "summary": f"Vault sync is off: {lacking} in {CONFIG}. Nothing was written."}
    root = folder.locate(configured)
    shown = []
    # Held to the end, or a slow sync could write back what `forget` has just removed.
    with files.exclusive(workspace.root):
        _check(workspace, root)
        context, vault = Context(workspace), Vault(root, workspace.root)
        wanted, unread = pages.collect(workspace, context.screen)
        for change in _changes(vault, wanted, unread, pointers.Links(context.memory), context.screen):
            if apply and (failure := _write(vault, change)):
                result.setdefault("errors", []).append(failure.json())
            else:
                result[change.outcome].append(context.screen.text(change.path))
                shown.append(change.diff)
    result["warnings"] += as_json([*unread, *_neighbours(vault)])
    counts = ", ".join(f"{len(result[outcome]):,} {outcome}" for outcome in OUTCOMES)
    lead = "Vault notes" if apply else "Preview, nothing written"
    result["summary"] = f"{lead}: {counts}; {words.counted(len(vault.conflicts), 'conflict')}."
    result.update(enabled=True, vault=root, applied=apply, conflicts=as_json(vault.conflicts), diff="".join(shown))
    if "errors" in result:
        result.update({key: result["errors"][0][key] for key in ("code", "message", "next")}, ok=False)
    elif not apply and (result["created"] or result["updated"] or result["emptied"]):
        result["next"] = cli.command("vault_sync.py", workspace.root, "--apply")
    return result


def _check(workspace: Workspace, root: str) -> None:
    if workspace.exists(f"{STATE_DIR}/journal.json"):
        message = f"{STATE_DIR}/journal.json shows a commit that was not finished, so memory may be half written."
        advice = f"Finish it, then sync again: {cli.command('run_guard.py', 'start', workspace.root)}"
        raise DreamError("RECOVERY_PENDING", message, advice)
    if folded(root + "/").startswith(folded(os.path.realpath(f"{workspace.root}/memory") + "/")):
        message = f"The vault {root} is inside memory/, where its notes would be taken for topics."
        raise DreamError("INVALID_WRITE_TARGET", message, "Set obsidian.vaultPath to a folder outside memory/.")


def _changes(
    vault: Vault, wanted: list[pages.Page], unread: list[Finding], links: pointers.Links, screen: Screen
) -> Iterator[NoteChange]:
    """Yield what becomes of each note of ours. A source that cannot be read is not gone: its regions wait."""
    waiting = {region.short_hash(finding.file) for finding in unread}
    placed = vault.place(wanted, waiting)
    linker = Linker(placed, vault.files, links)
    contents = {vault.origin(page): (pages.TAGS[page.folder], linker.body(page)) for page in placed}
    homes = {path: vault.origin(page) for page, path in placed.items()}
    for path, note in sorted(vault.notes.items()):
        ours = [found for found in note.regions if found.workspace == vault.workspace_id and found.file not in waiting]
        lacks_index = region.short_hash(INDEX) in waiting and any(SHARED_FOOTER in found.body for found in ours)
        if problems := [found.problem for found in ours if found.problem]:
            advice = "Move any words of yours out of the region, delete it with both its markers, and sync again."
            vault.conflicts.append(Finding("VAULT_CONFLICT", f"{path}: the synced region {problems[0]}.", advice, path))
        elif (ours or path in homes) and not lacks_index:
            change = _change(path, note.data, ours, homes.get(path), contents, screen)
            if change.outcome in ("created", "unchanged") or os.access(f"{vault.root}/{path}", os.W_OK):
                yield change
            else:
                vault.conflicts.append(Finding("EACCES", f"{path} is read-only.", "Make it writable to sync it.", path))


def _change(
    path: str, data: bytes | None, ours: list[Region], home_of: str | None, contents: Contents, screen: Screen
) -> NoteChange:
    """Return a note with its regions up to date. If it is the home of a page that has none yet, it gains one."""
    old = decode(data or b"", path)
    text, line_end = old.text, blocks.line_end(old.text)
    newcomer = home_of if all(found.origin != home_of for found in ours) else None
    if newcomer and ours:  # their source is gone, and a page of the same name takes over
        ours = [ours[0]._replace(origin=newcomer), *ours[1:]]
    elif newcomer:
        text = text or contents[newcomer][0]
        text += line_end if text.endswith(("\n", "\r")) else line_end * 2
        ours = [Region(newcomer, len(text), len(text), "")]
        text += line_end
    diff = ""
    for found in reversed(ours):
        tags, body = contents.get(found.origin, ("", ""))
        if not text.startswith(tags):
            body = f"{tags}\n\n{body}"  # the note's first line is the owner's
        if found.origin == newcomer or region.fingerprint(body) != region.fingerprint(found.body):
            text = text[: found.start] + region.render(found.origin, body, line_end) + text[found.end :]
            diff = _diff(path, found.body, body, screen) + diff
    if text == old.text:
        return NoteChange(path, "unchanged")
    outcome = "updated" if any(found.origin in contents for found in ours) else "emptied"
    return NoteChange(path, "created" if data is None else outcome, old.encode(text), diff)


def _diff(path: str, old: str, new: str, screen: Screen) -> str:
    """Return a region's diff. Once anything is private no removed line is shown: it has lost its place in memory."""
    lines = diffs.unified(screen.text(path), secrets.mask(old).splitlines(), new.splitlines())
    if screen.excludes_anything or screen.forgotten:
        lines[2:] = ["-[withheld]" if line[0] == "-" else line for line in lines[2:]]
    return "".join(f"{line}\n" for line in lines)


def _write(vault: Vault, change: NoteChange) -> Finding | None:
    """Write a note, or return why not. Notes do not depend on each other, so the next sync makes up for it."""
    path, full = change.path, f"{vault.root}/{change.path}"
    if change.outcome == "unchanged":
        return None
    try:
        if (read_file(full, path) if os.path.lexists(full) else None) != vault.notes[path].data:
            return Finding("VAULT_CONFLICT", f"{path} changed during the sync.", "Sync again.", path)
        files.write(full, change.data)
    except BadFileError as error:
        return error.finding(path)
    except OSError as error:
        remedy = "Check the vault's permissions and free space, then sync again."
        return Finding("VAULT_WRITE_FAILED", f"{path}: {error.strerror}.", remedy, path)
    return None


def _neighbours(vault: Vault) -> Iterator[Finding]:
    regions = ((path, found) for path, note in vault.notes.items() for found in note.regions)
    if paths := [path for path, found in regions if found.workspace != vault.workspace_id]:
        message = f"A workspace of another name wrote {words.counted(len(paths), 'region')} here, as in {paths[0]}."
        yield Finding("VAULT_SHARED", message, "They are left alone. If this workspace was renamed, delete them.")


def as_text(result: Json) -> str:
    """Return the result for a person. The diff goes last, where a cut costs least."""
    lines = [result["summary"]]
    for key, label in (("errors", "Error"), ("conflicts", "Conflict"), ("warnings", "Warning")):
        lines += [f"{label}: {finding['message']} {finding['next']}" for finding in result.get(key, ())]
    if result["ok"] and "next" in result:
        lines.append(f"To write this: {result['next']}")
    return "\n".join((*lines, "", *map(words.printable, result["diff"].split("\n")))).rstrip()
