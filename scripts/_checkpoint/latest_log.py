"""What to go on when there is no checkpoint: the end of the latest daily log, behind the screen."""

from __future__ import annotations

from collections import Counter

from _dream import clock, config
from _dream.errors import Json
from _dream.markdown import words
from _dream.privacy.screen import Screen
from _dream.run.context import Context
from _dream.sources import logs
from _dream.workspace import Workspace, is_date

MAX_NOTES = 12
MAX_NOTE_CHARS = 400


def ending(workspace: Workspace) -> Json | None:
    """The `file`, `date` and last `notes` of the latest log that has any to show. Outside words are left out."""
    settings = config.load(workspace)
    screen = Screen(settings.exclude, Context(workspace).forgotten)
    # Of one day's logs, the main one sorts last.
    for name, path in sorted(((name, path) for path, name in workspace.listing.logs.items()), reverse=True):
        day = name[:10]
        if not is_date(day) or day > clock.latest_day():
            continue
        text = workspace.text(path)
        file = screen.file(path, logs.prepared(text, Counter()))
        notes: list[str] = []
        for block in reversed(list(logs.from_log(path, day, text, Counter(), settings.owners))):
            if len(notes) == MAX_NOTES:
                break
            if block.origin.is_outside or file.hides(block.line, block.last_line):
                continue
            if block.date > file.forgotten_on(block.line):
                place = [screen.text(title) for title in block.headings[-1:]]
                note = " > ".join([*place, file.masked(block.text, block.line, block.last_line)])
                mark = "" if block.origin.is_trusted else "(perhaps not the owner's words) "
                notes.insert(0, mark + words.excerpt(note, MAX_NOTE_CHARS))
        if notes:
            return {"file": path, "date": day, "notes": notes}
    return None
