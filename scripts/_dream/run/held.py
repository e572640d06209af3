"""Changes that only the owner can decide: set apart from a candidate, listed, and drafted again once approved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from _dream import cli, clock, files
from _dream.audit.case import Case
from _dream.audit.changes import BY_HAND, Change
from _dream.edits.draft import Citation, Draft
from _dream.edits.syntax import Command
from _dream.errors import DreamError, Finding, Json
from _dream.markdown import blocks, words
from _dream.markdown.blocks import Block
from _dream.markdown.source_block import SourceBlock
from _dream.privacy.screen import Screen
from _dream.store import held
from _dream.store.held import HeldChange, HeldEntry, HeldRun
from _dream.store.ledger import Record

from .context import Context
from .records import quote_of

PLACE = "held change"  # where an edits file's name would stand in a finding
_IN_REVIEW = Finding("REVIEW", "The owner reviews every change.")


def set_apart(case: Case, reasons: Mapping[Change, Finding], first_number: int = 1) -> list[HeldChange]:
    """The changes that have a reason to wait. A replacement is one, with all that it takes out and puts in."""
    added, removed = _by_citation(case.changes.added), _by_citation(case.changes.removed)
    found: list[HeldChange] = []
    for citation in dict.fromkeys((*added, *removed)):
        if added[citation] and removed[citation]:
            groups = [(added[citation], removed[citation])]
        else:
            groups = [*(([each], []) for each in added[citation]), *(([], [each]) for each in removed[citation])]
        for new, old in groups:
            if reason := next((reasons[each] for each in (*new, *old) if each in reasons), None):
                found.append(_held_change(case, reason, new, old))
    for change in (each for each in case.changes.moved if each in reasons and each.block.is_entry):
        moving = _held_change(case, reasons[change], [], [change])
        headings = _titles(case, change.to, (change.arrived or change.block).headings)
        moving.update({"verb": "move", "file": change.to, "headings": headings})
        found.append(moving)
    for number, each in enumerate(found, first_number):
        each["id"] = f"H{number}"
    return found


def in_review(context: Context, case: Case, holds: Mapping[Change, Finding]) -> list[HeldChange]:
    """Every change of a proposal, so that the owner can choose among them."""
    changes = (*case.changes.added, *case.changes.removed, *case.changes.moved)
    return with_needs(context, set_apart(case, {**dict.fromkeys(changes, _IN_REVIEW), **holds}))


def with_needs(context: Context, changes: list[HeldChange]) -> list[HeldChange]:
    """A pointer needs the file that it names, and an entry may go only with the text that is made from it."""
    new_files = {each["file"]: each["id"] for each in reversed(changes) if not context.memory.exists(each["file"])}
    heirs = {entry["digest"]: each["id"] for each in changes if each["verb"] == "add" for entry in each["entries"]}
    for each in changes:
        needs = [first for path, first in new_files.items() if path.rpartition("/")[2] in each["body"]]
        if each["verb"] == "retire":
            needs += [heirs[entry["digest"]] for entry in each["entries"] if entry["digest"] in heirs]
        each["needs"] = [other for other in needs if other != each["id"]]
    return changes


def chosen(changes: Sequence[HeldChange], ids: Sequence[str] | None, approving: bool) -> list[HeldChange]:
    """Those that the owner named, or all. An approval takes what they need, and a rejection what needs them."""
    if not ids:
        return list(changes)
    wanted = {each.upper() for word in ids for each in word.split(",") if each}
    if unknown := sorted(wanted - {each["id"] for each in changes}):
        waiting_ids = " ".join(each["id"] for each in changes[:50])
        raise DreamError(
            "UNKNOWN_ID", f"{unknown[0][:20]} is no waiting change of that run.", f"Its ids: {waiting_ids}"
        )
    links = [(each["id"], other) if approving else (other, each["id"]) for each in changes for other in each["needs"]]
    while more := {second for first, second in links if first in wanted} - wanted:
        wanted |= more
    return [each for each in changes if each["id"] in wanted]


def drafted(context: Context, changes: Sequence[HeldChange]) -> tuple[Draft, list[SourceBlock]]:
    """On memory as it is now, with the blocks that they cite. What has changed underneath is among its errors."""
    source_blocks: dict[str, SourceBlock] = {}
    entries: dict[str, HeldEntry] = {}
    commands = []
    for each in changes:
        cited = {f"L{len(source_blocks) + at}": SourceBlock.from_stored(one) for at, one in enumerate(each["blocks"])}
        named = {f"M{len(entries) + at}": entry for at, entry in enumerate(each["entries"])}
        source_blocks.update(cited)
        entries.update(named)
        ids, sources = ((), (*cited, *named)) if each["verb"] == "add" else (tuple(named), tuple(cited))
        place = each["file"], tuple(each["headings"])
        commands.append(Command(each["verb"], int(each["id"][1:]), ids, sources, *place, each["why"], each["body"]))
    finder = _EntryFinder(context)
    draft = Draft(context.memory, needs_sources=False)
    draft.apply(commands, source_blocks, lambda entry_id: finder.locate(entries[entry_id]), PLACE)
    draft.point_to_new_topics()
    return draft, list(source_blocks.values())


def new_run(context: Context, run_id: str, changes: Sequence[HeldChange]) -> HeldRun:
    shown = files.json_bytes({"runId": run_id, "held": [listed(each, context.screen) for each in changes]})
    return HeldRun(run_id, clock.stamp(), files.sha256(shown) or "", list(changes))


def listed(change: HeldChange, screen: Screen) -> Json:
    """As the owner sees it."""
    old = [entry for entry in change["entries"] if change["verb"] != "add"]
    place = (change["file"], *change["headings"], *(title for entry in old for title in entry["headings"]))
    old_text = screen.text("\n".join(entry["text"] for entry in old), *place)
    item = {"id": change["id"], "code": change["code"], "change": change["verb"], "file": screen.text(change["file"])}
    item.update(text=screen.text(change["body"], *place) or old_text, reason=screen.text(change["reason"], *place))
    return {**item, "old": old_text} if change["verb"] == "replace" else item


def report(context: Context, run: HeldRun | None) -> Json:
    """For the result of a command: what waits of one run, and how to settle it."""
    if run is None or not run.changes:
        return {"held": []}
    advice = "Show the owner each held change. Only their own reply decides; --only ID... settles a part."
    changes = [listed(each, context.screen) for each in run.changes]
    return {"held": changes, **_how_to_settle(context, run.run_id, run.digest), "next": advice}


def _how_to_settle(context: Context, run_id: str, digest: str) -> Json:
    root = context.workspace.root
    return {
        "diffSha256": digest,
        "approve": cli.command("run_guard.py", "approve", root, run_id, "--confirm", digest),
        "reject": cli.command("run_guard.py", "reject", root, run_id),
    }


def waiting(context: Context) -> list[Json]:
    """Every held change, oldest first, with the commands that settle it alone."""
    found = []
    for run in held.load(context.workspace):
        for change in run.changes:
            commands = _how_to_settle(context, run.run_id, run.digest)
            alone = {verb: f"{commands[verb]} --only {change['id']}" for verb in ("approve", "reject")}
            about = {"runId": run.run_id, "since": clock.day_of(run.since), "diffSha256": run.digest}
            found.append({**listed(change, context.screen), **about, **alone})
    return found


def refusals(context: Context, changes: Sequence[HeldChange], reason: str) -> list[Record]:
    """For the ledger, so that what was never let in is not lost either."""
    records = []
    for change in changes:
        shown, cited = listed(change, context.screen), map(SourceBlock.from_stored, change["blocks"])
        old, new = (shown.get("old", ""), shown["text"]) if change["body"] else (shown["text"], "")
        record = Record("reject", shown["file"], reason=f"proposed: {change['verb']}. {reason}", old=old, new=new)
        records.append(
            record._replace(sources=[quote_of(each, context.screen) for each in cited]).screened(context.screen)
        )
    return records


def less_held(commands: Sequence[Command], changes: Collection[Change]) -> list[Command]:
    """An `add` loses only its held entries. Any other command goes whole."""
    texts: defaultdict[int, set[str]] = defaultdict(set)
    for change in changes:
        texts[change.citation.line].add(words.verbatim(change.block.text))
    kept = []
    for command in commands:
        if command.line not in texts:
            kept.append(command)
        elif command.verb == "add":
            rest = [
                each
                for each in blocks.parse(command.body + "\n")
                if words.verbatim(each.text) not in texts[command.line]
            ]
            kept += (
                [command._replace(body=blocks.render(rest).strip("\n"))] if any(each.is_entry for each in rest) else []
            )
    return kept


def _by_citation(changes: Sequence[Change]) -> defaultdict[Citation, list[Change]]:
    """Entries only: headings and pointers are made again when a change is drafted."""
    found: defaultdict[Citation, list[Change]] = defaultdict(list)
    for change in changes:
        if change.block.is_entry and change.citation.verb not in ("pointer", "rename"):
            found[change.citation].append(change)
    return found


def _held_change(case: Case, reason: Finding, new: list[Change], old: list[Change]) -> HeldChange:
    first = (new or old)[0]
    citation = first.citation
    entries = [(each.path, each.block) for each in old] or (citation.entries if citation.verb == "add" else ())
    # A row needs its head, unless it joins a table that is there.
    has_table = first.block.table_head.strip() in blocks.unix(case.memory.text(first.path) or "")
    head = "" if old or has_table else first.block.table_head
    change: HeldChange = {
        "id": "",
        "code": reason.code,
        "reason": reason.message,
        "verb": "retire",
        "file": first.path,
        "headings": _titles(case, first.path, first.block.headings),
        "body": "",
        "why": case.shown.screen.text(citation.reason) or ("edited by hand" if citation.verb == BY_HAND else ""),
        "entries": [_held_entry(case, path, block) for path, block in entries],
        "blocks": [each.stored() for each in citation.source_blocks],
        "needs": [],
    }
    if new:
        body = citation.body if citation.verb == "replace" else head + "\n".join(each.block.text for each in new)
        change.update({"verb": "replace" if old else "add", "body": body})
    return change


def _held_entry(case: Case, path: str, block: Block) -> HeldEntry:
    text = case.shown.before(path).block(block)
    titles = [case.shown.screen.text(title) for title in block.headings]
    return {"file": path, "headings": titles, "digest": words.digest(words.verbatim(block.text)), "text": text}


def _titles(case: Case, path: str, headings: tuple[str, ...]) -> list[str]:
    """Less the file's own title, as a command names them."""
    return list(headings[1:] if headings[:1] == case.titles[path] else headings)


class _EntryFinder:
    def __init__(self, context: Context) -> None:
        self.memory = context.memory
        self._places: dict[str, dict[str, list[int]]] = {}

    def locate(self, entry: HeldEntry) -> tuple[str, int]:
        path = entry["file"]
        parsed = self.memory.blocks(path)
        if path not in self._places:
            self._places[path] = {}
            for position, block in enumerate(parsed):
                self._places[path].setdefault(words.digest(words.verbatim(block.text)), []).append(position)
        same = self._places[path].get(entry["digest"], [])
        same = [at for at in same if list(parsed[at].headings) == entry["headings"]] or (same if len(same) == 1 else [])
        if not same:
            message = f"`{words.excerpt(entry['text'], 60)}` was changed or removed since."
            raise DreamError(
                "ENTRY_CHANGED", message, "Reject this change. A new line in today's log can bring it up again."
            )
        return path, same[0]
