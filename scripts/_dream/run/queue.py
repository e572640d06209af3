"""The one queue of what waits for the owner: held and unread changes, those of a review, and questions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from _dream import cli, files
from _dream.errors import DreamError, Json
from _dream.markdown import words
from _dream.replay.trail import Trail, Whereabouts
from _dream.store import cursor, records
from _dream.store.cursor import Marks
from _dream.store.records import Edit, Item, Record
from _dream.workspace import BACKUPS

from . import matters
from .context import Context

REVIEW, UNREAD, QUESTION = "REVIEW", "UNREAD", "QUESTION"
_REFUSED_SCOPE = "changes"


class Queue:
    """One command's view of it. What it opens and closes goes into the receipt of that command's run."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.now = Whereabouts(context.memory)
        self.records: dict[str, Record] = {}
        self.items: list[Item] = []
        self.opened: dict[str, str] = {}
        self.closed: dict[str, str] = {}
        self.has_news = False  # a matter was added of which the owner has not heard
        self.unread: Marks = {}  # of the blocks that are to be offered again
        self._take(context.waiting)

    @property
    def changes(self) -> list[Item]:
        return [item for item in self.items if item.code != QUESTION]

    @property
    def questions(self) -> list[Item]:
        """Those that are open, oldest first. A question ends when its entry is no more."""
        asked = (item for item in self.items if item.code == QUESTION)
        return [item for item in asked if all(map(self.now.anywhere, item.edit.old))]

    def admit(self, record: Record, new: Sequence[Item]) -> None:
        """Give a run's items their ids and its record, so that one matter waits once."""
        touched, ids = {item.edit.old_text for item in new}, {}
        earlier = [self._followed(item) if item.edit.old_text in touched else item for item in self.items]
        for item in new:
            if self._was_refused(item):
                record.edits.append(turned_down(item, "The owner had turned it down before."))
                continue
            edit, old = _with_its_like(item, earlier)
            if old and edit is old.edit and item.code == old.code != REVIEW and not item.needs:
                continue
            if old:
                earlier.remove(old)
                self.close([old])
                record.edits.append(turned_down(old, "A later change on the same matter took its place."))
            is_known = old and item.code == old.code and not matters.is_news(edit, old.edit)
            ids[item.edit.id] = old.edit.id if old and is_known else self._next_id(item)
            edit = edit._replace(id=ids[item.edit.id])
            record.items.append(item._replace(edit=edit, run_id=record.run_id, day=record.day))
        record.items = [
            item._replace(needs=tuple(ids[other] for other in item.needs if other in ids)) for item in record.items
        ]
        self.records[record.run_id] = record
        self.items += record.items
        self.opened.update({item.key: item.code for item in record.items})
        if record.items and not record.confirmation:
            record.confirmation = _hash([record.run_id, [item.edit[:3] for item in record.items]])

    def carry_questions(self, record: Record) -> None:
        """Tie each open question to the text that replaces its entry tonight: a rewording is no answer."""
        replacing = (edit for edit in record.edits if edit.kind == "replace")
        heirs = {words.verbatim(old.text): edit.new[:1] for edit in replacing for old in edit.old}
        for item in self.questions:
            heir = heirs.get(words.verbatim(item.edit.old_text))
            if heir and item.run_id != record.run_id:
                self.close([item])
                carried = item._replace(edit=item.edit._replace(old=heir, sources=()), run_id=record.run_id)
                record.items.append(carried)
                self.items.append(carried)
                self.opened[carried.key] = QUESTION

    def close(self, items: Iterable[Item]) -> None:
        self.closed.update({item.key: item.code for item in items})
        self.items = [item for item in self.items if item.key not in self.closed]

    def withdraw(self, items: Sequence[Item]) -> None:
        """Close items that no longer apply, and have their blocks offered again."""
        self.close(items)
        for block in (block for item in items for block in item.edit.sources):
            for table in (cursor.READ, cursor.SETTLED):
                cursor.mark(self.unread, table, block.scope, block.key)

    def close_ended_questions(self) -> None:
        """Call this once memory has changed."""
        self.now = Whereabouts(self.context.memory)
        still_open = self.questions
        self.close([item for item in self.items if item.code == QUESTION and item not in still_open])

    def reopen(self, keys: dict[str, str]) -> None:
        self._take(key for key in keys if key not in self.context.waiting)
        self.opened.update({item.key: item.code for item in self.items if item.key in keys})

    def chosen(self, run_id: str | None, ids: Sequence[str] | None, approving: bool) -> list[Item]:
        """Return those that the owner named, or all. An approval takes what they need, a rejection what needs them."""
        among = self.changes if approving or not ids else self.items  # a question is dropped only by name
        among = [item for item in among if run_id in (None, item.run_id)]
        if not ids:
            return among
        keys = set()
        for wanted in {part.upper() for word in ids for part in word.split(",") if part}:
            named = [item.key for item in among if item.edit.id == wanted]
            if len(named) != 1:
                cause = "names a change of several runs: give its run" if named else "is no change that waits"
                advice = f"This lists them: {cli.command('run_guard.py', 'waiting', self.context.workspace.root)}"
                raise DreamError("UNKNOWN_ID", f"{words.excerpt(wanted, 20)} {cause}.", advice)
            keys.update(named)
        links = [(item.key, f"{item.run_id}/{other}") for item in among for other in item.needs]
        if not approving:
            links = [(needed, needing) for needing, needed in links]
        while more := {second for first, second in links if first in keys} - keys:
            keys |= more
        return [item for item in among if item.key in keys]

    def confirmation(self, run_id: str | None, items: Sequence[Item] = ()) -> str:
        """Return the hash that binds an approval to what the owner saw: one run's items, or these."""
        if run_id:
            return self.records[run_id].confirmation
        return _hash(sorted((item.key, self.records[item.run_id].confirmation) for item in items))

    def commands(self, run_id: str, *only: str) -> Json:
        """Return the commands that settle a run's changes, or some of them."""
        root, digest = self.context.workspace.root, self.confirmation(run_id)
        part = ("--only", *only) if only else ()
        return {
            "diffSha256": digest,
            "approve": cli.command("run_guard.py", "approve", root, run_id, "--confirm", digest, *part),
            "reject": cli.command("run_guard.py", "reject", root, run_id, *part),
        }

    def report(self, run_id: str | None) -> Json:
        """Return, for the result of a command, what waits; or what waits of one run, and how to settle that."""
        held = [self.listed(item) for item in self.changes if run_id in (None, item.run_id)]
        if not held or not run_id:
            return {"held": held}
        advice = "Show the owner each held change. Only their own reply decides; --only ID... settles a part."
        return {"held": held, **self.commands(run_id), "next": advice}

    def proposal(self) -> Json | None:
        """Return how to settle the latest run that waits in review mode."""
        for item in reversed(self.items):
            if item.code == REVIEW:
                folder = f"{self.context.workspace.root}/{BACKUPS}/{item.run_id}"
                return {"runId": item.run_id, "diffFile": f"{folder}/changes.diff", **self.commands(item.run_id)}
        return None

    def listed(self, item: Item) -> Json:
        """Return an item as the owner sees it: all that it would write, where, and all that it would remove."""
        screen, edit = self.context.screen, item.edit
        shown = edit.shown(screen, item.day)
        about = {"id": edit.id, "code": item.code, "change": "retire" if edit.kind == "remove" else edit.kind}
        if not shown.file:
            return {**about, **dict.fromkeys(("file", "heading", "old", "reason"), ""), "text": "[private]"}
        place = Trail(self.now, item.run_id).destination((edit.new or edit.old)[0])
        if edit.old and edit.kind != "move" and (not edit.new or edit.new[0][:2] == edit.old[0][:2]):
            place = self._followed(item).edit.old[0]
        sections = dict.fromkeys((place.headings, *(placed.headings for placed in edit.new[1:])))
        titles = [] if self.context.memory.exists(place.file) else [place.title]
        heading = "; ".join(" > ".join(filter(None, (*titles, *headings))) for headings in sections)
        return {
            **about,
            "file": screen.text(place.file),
            "heading": screen.text(heading),
            "text": shown.new or shown.old,
            "old": "" if edit.kind == "move" else shown.old,
            "reason": screen.text(item.cause),
        }

    def listed_in_full(self, item: Item) -> Json:
        """Return an item with the commands that settle it alone."""
        return {
            **self.listed(item),
            "runId": item.run_id,
            "since": item.day,
            **self.commands(item.run_id, item.edit.id),
        }

    def listed_questions(self) -> list[Json]:
        found = []
        for item in self.questions:
            shown = item.edit.shown(self.context.screen, item.day)
            files_now = [placed.file for old in item.edit.old for _, placed in self.now.anywhere(old)]
            file = self.context.screen.text(files_now[0]) if files_now else ""
            about = {"file": file, "entry": words.excerpt(shown.old, 120), "question": shown.reason}
            if shown.reason:
                found.append({"id": shown.id, "asked": item.day, **about})
        return found

    def _followed(self, item: Item) -> Item:
        """Return an item with its entries where they stand today."""
        trail = Trail(self.now, item.run_id)
        old = tuple(next((placed for _, placed in trail.entry(was)), was) for was in item.edit.old)
        return item._replace(edit=item.edit._replace(old=old))

    def _take(self, keys: Iterable[str]) -> None:
        """Load these items. Those whose record is on another machine wait there."""
        wanted = set(keys)
        for record in records.load_all(self.context.workspace, sorted({key.partition("/")[0] for key in wanted})):
            self.records[record.run_id] = record
            self.items += [item for item in record.items if item.key in wanted]

    def _next_id(self, item: Item) -> str:
        state, self.has_news = self.context.state, True
        if item.code == QUESTION:
            self.context.state = state._replace(last_question=state.last_question + 1)
            return f"Q{state.last_question + 1}"
        self.context.state = state._replace(last_held=state.last_held + 1)
        return f"H{state.last_held + 1}"

    def _was_refused(self, item: Item) -> bool:
        """Whether the owner has turned this down before. What they say again themselves is put to them again."""
        if item.code in (UNREAD, QUESTION) or all(block.origin.is_trusted for block in item.edit.sources):
            return False
        return matters.fingerprints(item).issubset(self.context.cursor.keys(cursor.REFUSED, _REFUSED_SCOPE))


def turned_down(item: Item, reason: str) -> Edit:
    """Return the record of a change that was never let in, so that it is not lost either."""
    if item.code == QUESTION:
        return item.edit._replace(kind="reject", reason=f"{item.edit.reason} {reason}")
    new = () if item.edit.kind == "move" else item.edit.new
    return item.edit._replace(kind="reject", new=new, reason=f"proposed: {item.edit.kind}. {reason}")


def refusal_marks(items: Iterable[Item]) -> Marks:
    marks: Marks = {}
    for item in items:
        for key in matters.fingerprints(item) if item.code != QUESTION else ():
            cursor.mark(marks, cursor.REFUSED, _REFUSED_SCOPE, key)
    return marks


def _with_its_like(item: Item, waiting: Sequence[Item]) -> tuple[Edit, Item | None]:
    """Return the edit that is to wait for an item, and the item on the same matter that it takes the place of."""
    for old in waiting:
        if edit := matters.combined(item, old):
            return edit, old
    return item.edit, None


def _hash(value: object) -> str:
    return files.sha256(repr(value).encode("utf-8", "replace")) or ""
