"""The edits language: from the text of an edits file to commands, with every syntax error at once."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from _dream.errors import Finding
from _dream.markdown import blocks, words
from _dream.markdown.blocks import dedent
from _dream.privacy import secrets

SYNTAX = """\
A command starts in column 1; its body is indented two spaces. Ranges work: M4-M9. Change each entry once.
add memory/garden.md > Pump  from L12 L14
  - new text (file and heading are made if needed; point to a new file from MEMORY.md)
replace M7 M31  from L15
  - takes the first id's place; the others go (a mere rewording needs no `from`)
close M9 to memory/tasks.md > Done  from L3
  done 2026-01-05 (joins the entry's own text; `to` is optional; `reopen M9  from L3` works alike)
move M12-M14 to memory/projects.md > Active
rename memory/a.md to memory/b.md  (or FILE > HEADING to FILE > HEADING; may merge)
retire M40  from L16  because <reason>
flag M22  from L20
  a question for the owner (needs no id)
fit keep M2 M5  (shrinks the index to a healthy size; `keep` is optional)
note
  one sentence for the diary
done"""

MAX_IDS = 20_000  # in one command
MAX_LINES = 10_000
MAX_CHARS = 2_000_000
MAX_IDS_IN_ALL = 100_000
MAX_RENAMES = 50  # each one costs a search of all memory
MAX_PLACES = 500  # each new one costs a search of its file

Verb = Literal["add", "replace", "close", "reopen", "move", "rename", "retire", "flag", "answer", "fit", "note", "done"]

_FORMS: dict[Verb, str] = {
    "add": "add FILE > HEADING  from L1 L2",
    "replace": "replace M1 M2  from L1",
    "close": "close M1 to FILE > HEADING  from L1",
    "reopen": "reopen M1 to FILE > HEADING  from L1",
    "move": "move M1-M3 to FILE > HEADING",
    "rename": "rename FILE to FILE, or rename FILE > HEADING to FILE > HEADING",
    "retire": "retire M1 M2  because REASON",
    "flag": "flag M1  from L1",
    "answer": "answer Q1  from L1",
    "fit": "fit, or fit keep M1 M2",
    "note": "note",
    "done": "done",
}
VERBS = tuple(_FORMS)
_STRAY_COMMAND = rf"(?m)^ {{0,8}}(?:(?:{'|'.join(VERBS)}) (?:(?:keep )?M\d|\S{{1,200}}\.md\b)|(?:fit|note|done)$)"
_NEEDS_BODY = ("add", "replace", "close", "reopen", "flag", "note")
_TAKES_REASON = ("retire", "replace", "rename")
_ID = re.compile(r"([LMQ])(\d{1,7})(?:[-–]\1?(\d{1,7}))?", re.IGNORECASE)


class Command(NamedTuple):
    verb: Verb
    line: int = 0
    ids: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    path: str = ""
    headings: tuple[str, ...] = ()
    reason: str = ""
    body: str = ""
    old_path: str = ""  # what a `rename` renames
    old_headings: tuple[str, ...] = ()


def parse(text: str, file: str) -> tuple[list[Command], list[Finding]]:
    if len(text) > MAX_CHARS or blocks.unix(text).rstrip().count("\n") >= MAX_LINES:
        return [], [_too_large(file, f"{MAX_LINES:,} lines or {MAX_CHARS:,} characters")]
    commands: list[Command] = []
    errors = []
    named = 0
    finished = False
    for number, head, body in _paragraphs(text):
        try:
            if finished:
                raise ValueError("nothing may follow `done`", "Make `done` the last line.")
            command = _command(number, head, body)
            finished = command.verb == "done"
            commands.append(command)
            named += len(command.ids) + len(command.sources)
            if named > MAX_IDS_IN_ALL:
                return [], [_too_large(file, f"{MAX_IDS_IN_ALL:,} ids, with ranges counted in full")]
        except ValueError as problem:
            cause, fix = problem.args
            shown = words.excerpt(secrets.mask(head[:2000]), 60)
            errors.append(Finding("EDIT_SYNTAX", f"{file} line {number}: `{shown}`: {cause}.", fix, file, number))
    if len({(command.path, command.headings) for command in commands if command.path}) > MAX_PLACES:
        return [], [_too_large(file, f"{MAX_PLACES} different places to add or move to")]
    if sum(command.verb == "rename" for command in commands) > MAX_RENAMES:
        return [], [_too_large(file, f"{MAX_RENAMES} renames")]
    if not finished:
        fix = "End it with a line `done`, so that a cut-off file cannot pass for a whole one."
        errors.append(Finding("EDITS_UNFINISHED", f"{file} has no `done`.", fix, file, text.count("\n") + 1))
    return commands, errors


def _too_large(file: str, limit: str) -> Finding:
    fix = "Keep the edits that matter most, and leave the rest to another run. A range or `fit` moves many at once."
    return Finding("EDITS_TOO_LARGE", f"{file} has more than {limit}.", fix, file)


def _paragraphs(text: str) -> list[tuple[int, str, list[str]]]:
    """Return each line that starts in column 1, with its number and the indented lines below it."""
    found: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(blocks.unix(text).split("\n"), 1):
        if found and (not line or line[0].isspace()):
            found[-1][2].append(line)
        elif line.strip():
            found.append((number, line.rstrip(), []))
    # Models like to wrap a file in a code fence.
    if len(found) > 2 and found[0][1].startswith("```") and found[-1][1] == "```":
        return found[1:-1]
    return found


def _command(number: int, head: str, lines: list[str]) -> Command:
    word, _, rest = " ".join(head.split()).partition(" ")
    verb = next((known for known in VERBS if known == word.lower().removesuffix(":")), None)
    if verb is None or head[0].isspace():
        fix = f"Start a command ({', '.join(_FORMS)}) in column 1, and indent its body by two spaces."
        raise ValueError("not a command", fix)
    rest, body = _body(verb, rest, dedent(lines))
    rest, _, reason = f" {rest}".partition(" because ") if verb in _TAKES_REASON else (f" {rest}", "", "")
    rest, sources = _split_sources(rest)
    if not sources:
        reason, sources = _split_sources(reason)
    command = Command(verb, number, sources=sources, reason=reason.strip(), body=body)
    return _with_places(command, rest) if verb == "rename" else _with_targets(command, rest)


def _misuse(verb: Verb, cause: str = "its parts are not as expected") -> ValueError:
    return ValueError(cause, f"Write it as: {_FORMS[verb]}")


def _body(verb: Verb, rest: str, body: str) -> tuple[str, str]:
    """Return what is left of the command's own line, and its body."""
    is_outcome = verb in ("close", "reopen") and body == "done"
    if not is_outcome and "```" not in body and (stray := re.search(_STRAY_COMMAND, body)):
        raise ValueError(f"`{stray[0].split()[0]}` is indented, and so part of its body", "Start it in column 1.")
    if verb == "note":
        body, rest = f"{rest}\n{body}".strip(), ""
    if bool(body) != (verb in _NEEDS_BODY):
        if body:
            raise _misuse(verb, f"`{verb}` takes no body")
        raise ValueError(f"`{verb}` needs a body", "Put the text on the next line, indented by two spaces.")
    return rest, body


def _with_targets(command: Command, rest: str) -> Command:
    verb = command.verb
    listed, _, place = ("", "", rest) if verb == "add" else rest.partition(" to ")
    ids, (path, headings) = _ids(listed.removeprefix(" keep") if verb == "fit" else listed), _place(place)
    has_ids = verb in ("flag", "fit") or bool(ids) != (verb in ("add", "note", "done"))
    has_path = verb in ("replace", "close", "reopen") or bool(path) == (verb in ("add", "move"))
    if ids is None or not (has_ids and has_path and all(headings)):
        raise _misuse(verb)
    kinds = [{name[0] for name in named} for named in (ids, command.sources)]
    if kinds != [{"Q"}, {"L"}] if verb == "answer" else "Q" in kinds[0] | kinds[1]:
        raise _misuse("answer", "a question (Q) is closed by `answer`, from a block (L)")
    if verb == "retire" and not command.reason:
        raise _misuse(verb, "it gives no reason")
    if verb != "flag" and "L" in kinds[0]:
        raise _misuse(verb, "only entries (M) can be changed; logs (L) are never written")
    return command._replace(ids=ids, path=path, headings=headings)


def _with_places(command: Command, rest: str) -> Command:
    """Read a rename's two places. A heading may hold the word "to", so it counts only before a file's name."""
    cuts = (match.span() for match in re.finditer(r" to (?=`?(?:\./)?(?:memory/|MEMORY\.md))", rest))
    start, end = next(cuts, (len(rest), len(rest)))
    (old_path, old_headings), (path, headings) = _place(rest[:start]), _place(rest[end:])
    if not (old_path and path and all(old_headings + headings)) or bool(old_headings) != bool(headings):
        raise _misuse("rename")
    if any(name[0] == "Q" for name in command.sources):
        raise _misuse("rename", "a question (Q) is no source")
    return command._replace(path=path, headings=headings, old_path=old_path, old_headings=old_headings)


def _place(text: str) -> tuple[str, tuple[str, ...]]:
    path, *titles = (part.strip() for part in re.split(r"(?<=\.md)`? ?>| > ", text))
    headings = tuple(title.lstrip("#").strip() if re.match("#+ ", title) else title for title in titles)
    return path.strip("`").removeprefix("./"), headings


def _split_sources(text: str) -> tuple[str, tuple[str, ...]]:
    """Cut off the sources. A heading may hold the word "from", so it counts only when nothing but ids follow."""
    before, found, after = text.rpartition(" from ")
    sources = _ids(after) if found else None
    return (before, sources) if sources else (text, ())


def _ids(text: str) -> tuple[str, ...] | None:
    """Return the ids, with ranges in full; None if anything else is among them."""
    found: list[str] = []
    for word in text.replace(",", " ").replace("[", "").replace("]", "").split():
        match = _ID.fullmatch(word)
        if not match:
            return None
        first, last = int(match[2]), int(match[3] or match[2])
        if not 0 <= last - first < MAX_IDS - len(found):
            return None
        found += [f"{match[1].upper()}{number}" for number in range(first, last + 1)]
    return tuple(dict.fromkeys(found))
