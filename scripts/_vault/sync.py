"""One sync, top to bottom: work out every note's new bytes, show them, and write them if asked to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from _dream import cli, config, files
from _dream.errors import BadFileError, DreamError, Finding, Json, as_json
from _dream.markdown import blocks, words
from _dream.names import INDEX, folded
from _dream.privacy import diffs, secrets
from _dream.privacy.screen import Screen
from _dream.run.context import Context
from _dream.workspace import STATE_DIR, Workspace, read_file

from . import folder, pages, region
from .links import SHARED_FOOTER, Linker
from .placement import Vault

OUTCOMES = ("created", "updated", "emptied", "unchanged")


class Content(NamedTuple):
    tags: str
    body: str


class NoteChange(NamedTuple):
    path: str
    outcome: str  # one of OUTCOMES
    data: bytes = b""
    diff: str = ""  # of our regions alone: the owner's text is never printed


def run(workspace: Workspace, apply: bool) -> Json:
    settings = config.load(workspace)
    if not settings.vault_enabled or not (configured := (settings.vault_path or "").strip()):
        lacking = "obsidian.vaultPath is not set" if settings.vault_enabled else "obsidian.enabled is not true"
        summary = f"Vault sync is off: {lacking} in {config.CONFIG}. Nothing was written."
        return {**_report([], [], list(settings.warnings)), "enabled": False, "summary": summary}
    root = folder.locate(configured)
    # Held to the end, or a slow sync could write back what `forget` has just removed.
    with files.exclusive(workspace.root):
        _check(workspace, root)
        screen = Screen(settings.exclude, Context(workspace).forgotten)
        wanted, unread = pages.collect(workspace, screen)
        vault = Vault(root, workspace.root)
        changes = list(_changes(vault, wanted, {region.short_hash(finding.file) for finding in unread}, screen))
        failures = list(_write(vault, changes)) if apply else []
    failed = {finding.file for finding in failures}
    changes = [change._replace(path=screen.text(change.path)) for change in changes if change.path not in failed]
    result = _report(changes, vault.conflicts, [*settings.warnings, *unread, *_neighbours(vault)])
    result.update(vault=root, applied=apply, summary=_summary(result, apply))
    if failures:
        first = failures[0]
        result.update(ok=False, code=first.code, message=first.message, next=first.next, errors=as_json(failures))
    elif not apply and len(result["unchanged"]) < len(changes):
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


def _changes(vault: Vault, wanted: list[pages.Page], unread_files: set[str], screen: Screen) -> Iterator[NoteChange]:
    placed = vault.place(wanted, unread_files)
    linker = Linker(placed, vault.files)
    contents = {vault.origin(page): Content(pages.TAGS[page.folder], linker.body(page)) for page in placed}
    homes = {path: vault.origin(page) for page, path in placed.items()}
    for path, note in sorted(vault.notes.items()):
        # A source that cannot be read is not gone: its regions wait.
        ours = [
            found for found in note.regions if found.workspace == vault.workspace_id and found.file not in unread_files
        ]
        if not ours and path not in homes:
            continue
        if region.short_hash(INDEX) in unread_files and any(SHARED_FOOTER in found.body for found in ours):
            continue
        try:
            yield _change(vault, path, ours, homes.get(path), contents, screen)
        except BadFileError as error:
            vault.conflicts.append(error.finding(path))


def _change(
    vault: Vault,
    path: str,
    ours: list[region.Region],
    home_of: str | None,
    contents: dict[str, Content],
    screen: Screen,
) -> NoteChange:
    note = vault.notes[path]
    if problem := next((found.problem for found in ours if found.problem), ""):
        raise BadFileError("VAULT_CONFLICT", f"{path}: the synced region {problem}.", region.START_AFRESH)
    text = note.decoded.text
    line_end = blocks.line_end(text)
    newcomer = home_of if all(found.origin != home_of for found in ours) else None
    if newcomer:
        if ours:  # their source is gone, and a page of the same name takes over
            ours = [ours[0]._replace(origin=newcomer), *ours[1:]]
        else:
            text = text or contents[newcomer].tags
            text += line_end * (1 if text.endswith(("\n", "\r")) else 2)
            ours = [region.Region(newcomer, len(text), len(text), "")]
            text += line_end
    diff = ""
    for found in reversed(ours):
        tags, body = contents.get(found.origin, ("", ""))
        if tags and not text.startswith(tags):
            body = f"{tags}\n\n{body}"  # the note's first line is the owner's
        if found.origin == newcomer or region.fingerprint(body) != region.fingerprint(found.body):
            text = text[: found.start] + region.render(found.origin, body, line_end) + text[found.end :]
            diff = _diff(path, found.body, body, screen) + diff
    if text == note.decoded.text:
        return NoteChange(path, "unchanged")
    if note.data is None:
        return NoteChange(path, "created", text.encode(), diff)
    if not os.access(f"{vault.root}/{path}", os.W_OK):
        raise BadFileError("EACCES", f"{path} is read-only.", "Make it writable if it should be synced.")
    outcome = "updated" if any(found.origin in contents for found in ours) else "emptied"
    return NoteChange(path, outcome, note.decoded.encode(text), diff)


def _diff(path: str, old: str, new: str, screen: Screen) -> str:
    """A region's diff. Once anything is private no removed line is shown, since it has lost its place in memory."""
    lines = diffs.unified(screen.text(path), secrets.mask(old).splitlines(), new.splitlines())
    if screen.excludes_anything or screen.forgotten:
        lines[2:] = ["-[withheld]" if line[0] == "-" else line for line in lines[2:]]
    return "".join(f"{line}\n" for line in lines)


def _write(vault: Vault, changes: list[NoteChange]) -> Iterator[Finding]:
    """What could not be written. Notes do not depend on each other, so the next sync makes up for any."""
    for path, outcome, data, _ in changes:
        full = f"{vault.root}/{path}"
        try:
            if outcome == "unchanged":
                continue
            if (read_file(full, path) if os.path.lexists(full) else None) != vault.notes[path].data:
                raise BadFileError("VAULT_CONFLICT", f"{path} changed during the sync.", "Sync again.")
            files.write(full, data)
        except BadFileError as error:
            yield error.finding(path)
        except OSError as error:
            remedy = "Check the vault's permissions and free space, then sync again."
            yield Finding("VAULT_WRITE_FAILED", f"{path}: {error.strerror}.", remedy, path)


def _neighbours(vault: Vault) -> Iterator[Finding]:
    regions = ((path, found) for path, note in vault.notes.items() for found in note.regions)
    if paths := [path for path, found in regions if found.workspace != vault.workspace_id]:
        message = f"A workspace of another name wrote {words.counted(len(paths), 'region')} here, as in {paths[0]}."
        yield Finding("VAULT_SHARED", message, "They are left alone. If this workspace was renamed, delete them.")


def _report(changes: list[NoteChange], conflicts: list[Finding], warnings: list[Finding]) -> Json:
    return {
        "ok": True,
        "enabled": True,
        "applied": False,
        "summary": "",
        **{outcome: [change.path for change in changes if change.outcome == outcome] for outcome in OUTCOMES},
        "conflicts": as_json(conflicts),
        "warnings": as_json(warnings),
        "diff": "".join(change.diff for change in changes),
    }


def _summary(result: Json, applied: bool) -> str:
    counts = ", ".join(f"{len(result[outcome]):,} {outcome}" for outcome in OUTCOMES)
    lead = "Vault notes" if applied else "Preview, nothing written"
    return f"{lead}: {counts}; {words.counted(len(result['conflicts']), 'conflict')}."


def as_text(result: Json) -> str:
    """The result for a person. The diff goes last, where a cut costs least."""
    lines = [result["summary"]]
    for key, label in (("errors", "Error"), ("conflicts", "Conflict"), ("warnings", "Warning")):
        lines += [f"{label}: {finding['message']} {finding['next']}" for finding in result.get(key, ())]
    if result["ok"] and "next" in result:
        lines.append(f"To write this: {result['next']}")
    diff = "".join(letter if letter.isprintable() or letter in "\n\t" else " " for letter in result["diff"])
    return "\n".join((*lines, "", diff)).rstrip()
