"""The one queue of what waits for the owner: held and unread changes, those of a review, and questions."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from _dream import cli, files
from _dream.errors import DreamError, Json
from _dream.markdown import words
from _dream.replay.trail import Trail
from _dream.store import cursor, records
from _dream.store.records import Edit, Item, Record
from _dream.store.runs import Run
from _dream.workspace import BACKUPS

from . import matters
from .context import Context

REVIEW, UNREAD, QUESTION = "REVIEW", "UNREAD", "QUESTION"
REJECTED = "The owner rejected it."


class Queue:
    """One command's view of it. What it opens and closes goes into the receipt of that command's run."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.trail = Trail(context.memory)
        self.records: dict[str, Record] = {}
        self.items: list[Item] = []
        self.opened: dict[str, str] = {}
        self.closed: dict[str, str] = {}
        self.has_news = False  # a matter was added of which the owner has not heard
        self.unread: cursor.Marks = {}  # of the blocks that are to be offered again
        self._turned_down: list[Edit] = []
        self._load(context.waiting)
        self._damaged = self._give_up_damaged()

    @property
    def changes(self) -> list[Item]:
        return [item for item in self.items if item.code != QUESTION]

    @property
    def questions(self) -> list[Item]:
        """Those that are open, oldest first. A question ends when its entry is no more."""
        return [item for item in self.items if item.code == QUESTION and self._has_its_entries(item)]

    def followed(self, item: Item) -> Edit:
        return self.trail.followed(item.edit, item.run_id)

    def admit(self, record: Record, new: Sequence[Item]) -> None:
        """Give a run's items their ids and its record, so that one matter waits once."""
        earlier = self._earlier([item.edit for item in new])
        admitted = {}  # by the ids that they came with
        for item in new:
            # What the owner says again themselves is put to them again.
            is_trusted = all(block.origin.is_trusted for block in item.edit.sources)
            may_drop = not is_trusted and item.code not in (UNREAD, QUESTION)
            if may_drop and matters.was_refused(item.edit, self.context.cursor):
                self._turned_down.append(_turned_down(item, "The owner had turned it down before."))
                continue
            edit, old = matters.with_its_like(item, earlier)
            if old and edit is old.edit and item.code == old.code != REVIEW and not item.needs:
                continue
            if old:
                earlier.remove(old)
                self.turn_down([old], "A later change on the same matter took its place.")
            is_known = old and item.code == old.code and not matters.is_news(edit, old.edit)
            edit = edit._replace(id=old.edit.id if old and is_known else self._next_id(item))
            admitted[item.edit.id or edit.id] = item._replace(edit=edit)
        for item in admitted.values():
            needs = tuple(admitted[other].edit.id for other in item.needs if other in admitted)
            self._open(record, item._replace(needs=needs))
        if record.items and not record.confirmation:
            record.confirmation = _hash([record.run_id, [item.edit[:3] for item in record.items]])

    def keep_up(self, record: Record) -> list[str]:
        """Withdraw each earlier change whose entry is no more, or goes by this record, and return a word on that.

        A question passes to the text that replaces its entry, since a rewording is no answer.
        """
        taking = [edit for edit in record.edits if edit.kind in ("replace", "retire", "remove")]
        takers = {(old.file, old.key): edit for edit in taking for old in edit.old}
        outdated = []
        for item in self._earlier(taking):
            taker = next(filter(None, (takers.get((old.file, old.key)) for old in item.edit.old)), None)
            if item.run_id == record.run_id:
                continue
            if item.code != QUESTION and (taker or not self._has_its_entries(item)):
                outdated.append(item)
            elif taker and taker.new and record.route not in ("held", "staged"):  # those have no `answer`
                self.close([item])
                self._open(record, item._replace(edit=item.edit._replace(old=taker.new[:1], sources=())))
        remarks = [f"The record of {run_id} is damaged, so its notes are offered again." for run_id in self._damaged]
        return remarks + [self.withdraw(item, "Its entry has changed.") for item in outdated]

    def close(self, items: Iterable[Item]) -> None:
        self.closed.update({item.key: item.code for item in items})
        self.items = [item for item in self.items if item.key not in self.closed]

    def turn_down(self, items: Sequence[Item], reason: str) -> None:
        """Close items that are not let in. They go to the run's record, so that they are not lost either."""
        self.close(items)
        self._turned_down += [_turned_down(item, reason) for item in items]

    def withdraw(self, item: Item, cause: str) -> str:
        """Turn down a change that no longer applies, have its blocks offered again, and return a word on that."""
        self.turn_down([item], cause)
        mark_sources(self.unread, item)
        return f"{item.edit.id} gave way, and its note is offered again. {cause}"

    def wind_up(self, run: Run, record: Record, outcome: str = "candidate_rejected") -> None:
        """Record what was turned down, and have the run end each review of which nothing is left."""
        record.edits += self._turned_down
        reviews = {key.partition("/")[0] for key, code in self.closed.items() if code == REVIEW}
        for run_id in sorted(reviews - {item.run_id for item in self.changes}):
            proposal = Run.find(self.context.workspace, run_id)
            if proposal and proposal.status == "awaiting_review":
                run.attachments.append(proposal.ended(outcome))

    def close_ended_questions(self) -> None:
        """Call this once memory has changed."""
        self.trail = Trail(self.context.memory)
        self.close([item for item in self.items if item.code == QUESTION and not self._has_its_entries(item)])

    def reopen(self, keys: Collection[str]) -> None:
        self._load([key for key in keys if key not in self.context.waiting])
        self.opened.update({item.key: item.code for item in self.items if item.key in keys})

    def chosen(self, run_id: str | None, ids: Sequence[str] | None, approving: bool) -> list[Item]:
        """Return those that the owner named, or all. An approval takes what they need, a rejection what needs them."""
        among = self.changes if approving or not ids else self.items  # a question is dropped only by name
        among = [item for item in among if run_id in (None, item.run_id)]
        if not ids:
            return among
        keys = set()
        for wanted in filter(None, ",".join(ids).upper().split(",")):
            named = [item.key for item in among if item.edit.id == wanted]
            if len(named) != 1:
                cause = "names a change of several runs: give its run" if named else "is no change that waits"
                advice = f"This lists them: {self.command('waiting')}"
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

    def command(self, name: str, *arguments: str) -> str:
        return cli.command("run_guard.py", name, self.context.workspace.root, *arguments)

    def report(self, run_id: str | None) -> Json:
        """Return, for the result of a command, what waits; or what waits of one run, and how to settle that."""
        held = [self.listed(item) for item in self.changes if run_id in (None, item.run_id)]
        if not held or not run_id:
            return {"held": held}
        advice = "Show the owner each held change. Only their own reply decides; --only ID... settles a part."
        return {"held": held, **self._commands(run_id), "next": advice}

    def proposal(self) -> Json | None:
        """Return how to settle the latest run that waits in review mode."""
        for item in reversed(self.items):
            if item.code == REVIEW:
                diff_file = f"{self.context.workspace.root}/{BACKUPS}/{item.run_id}/changes.diff"
                return {"runId": item.run_id, "diffFile": diff_file, **self._commands(item.run_id)}
        return None

    def listed(self, item: Item) -> Json:
        """Return an item as the owner sees it: all that it would write, where, and all that it would remove."""
        screen, edit = self.context.screen, self.followed(item)
        shown = item.edit.shown(screen, item.day)
        about = {"id": edit.id, "code": item.code, "change": "retire" if edit.kind == "remove" else edit.kind}
        if not shown.file:
            return {**about, **dict.fromkeys(("file", "heading", "old", "reason"), ""), "text": "[private]"}
        places = edit.new or edit.old[:1]
        title = "" if self.context.memory.exists(places[0].file) else places[0].title
        sections = dict.fromkeys(" > ".join(filter(None, (title, *placed.headings))) for placed in places)
        return {
            **about,
            "file": screen.text(places[0].file),
            "heading": screen.text("; ".join(sections)),
            "text": shown.new or shown.old,
            "old": "" if edit.kind == "move" else shown.old,
            "reason": screen.text(item.cause),
        }

    def listed_in_full(self, item: Item) -> Json:
        """Return an item with the commands that settle it alone."""
        commands = self._commands(item.run_id, "--only", item.edit.id)
        return {**self.listed(item), "runId": item.run_id, "since": item.day, **commands}

    def listed_questions(self) -> list[Json]:
        screen, found = self.context.screen, []
        for item in self.questions:
            shown = item.edit.shown(screen, item.day)
            file = screen.text(self.trail.file_with(item.edit.old[0])) if item.edit.old else ""
            about = {"file": file, "entry": words.excerpt(shown.old, 120), "question": shown.reason}
            if shown.reason:
                found.append({"id": shown.id, "asked": item.day, **about})
        return found

    def _commands(self, run_id: str, *only: str) -> Json:
        digest = self.confirmation(run_id)
        approve = self.command("approve", run_id, "--confirm", digest, *only)
        return {"diffSha256": digest, "approve": approve, "reject": self.command("reject", run_id, *only)}

    def _has_its_entries(self, item: Item) -> bool:
        return all(map(self.trail.file_with, item.edit.old))

    def _earlier(self, edits: Sequence[Edit]) -> list[Item]:
        """Return all items. Those that may be about the entries of these edits come with today's places."""
        touched = {words.verbatim(old.text) for edit in edits for old in edit.old}
        found = []
        for item in self.items:
            is_touched = any(words.verbatim(old.text) in touched for old in item.edit.old)
            found.append(item._replace(edit=self.followed(item)) if is_touched else item)
        return found

    def _open(self, record: Record, item: Item) -> None:
        item = item._replace(run_id=record.run_id, day=record.day)
        record.items.append(item)
        self.records[record.run_id] = record
        self.items.append(item)
        self.opened[item.key] = item.code

    def _load(self, keys: Collection[str]) -> None:
        """Load these items. Those whose record is on another machine wait there."""
        for record in records.load_all(self.context.workspace, sorted({key.partition("/")[0] for key in keys})):
            self.records[record.run_id] = record
            self.items += [item for item in record.items if item.key in keys]

    def _give_up_damaged(self) -> list[str]:
        """Close the items whose record is here and cannot be read, unmark their blocks, and return their runs."""
        context = self.context
        unloaded = {key.partition("/")[0] for key in context.waiting} - self.records.keys()
        damaged = unloaded.intersection(context.run_ids)
        for run_id in damaged:
            self.closed.update({key: code for key, code in context.waiting.items() if key.startswith(run_id)})
            cursor.mark_all(self.unread, context.sources_of_waiting().get(run_id, {}))
        return sorted(damaged)

    def _next_id(self, item: Item) -> str:
        state, self.has_news = self.context.state, True
        if item.code == QUESTION:
            self.context.state = state._replace(last_question=state.last_question + 1)
            return f"Q{state.last_question + 1}"
        self.context.state = state._replace(last_held=state.last_held + 1)
        return f"H{state.last_held + 1}"


def mark_sources(marks: cursor.Marks, item: Item) -> None:
    """Add the marks by which an item's blocks count as read."""
    for block in item.edit.sources:
        cursor.mark(marks, cursor.READ, block.scope, block.key)
        cursor.mark(marks, cursor.SETTLED, block.scope, block.key)


def _turned_down(item: Item, reason: str) -> Edit:
    if item.code == QUESTION:
        return item.edit._replace(kind="reject", reason=f"{item.edit.reason} {reason}")
    new = () if item.edit.kind == "move" else item.edit.new
    return item.edit._replace(kind="reject", new=new, reason=f"proposed: {item.edit.kind}. {reason}")


def _hash(value: object) -> str:
    return files.sha256(repr(value).encode("utf-8", "replace")) or ""
