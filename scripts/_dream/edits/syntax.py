"""The edits language: from the text of an edits file to commands, with every syntax error at once."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from _dream.errors import Finding
from _dream.markdown import blocks, words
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

# For each verb: how it is written, the parts that it needs, and those that it may have.
_FORMS: dict[Verb, tuple[str, set[str], set[str]]] = {
    "add": ("add FILE > HEADING  from L1 L2", {"file", "body"}, set()),
    "replace": ("replace M1 M2  from L1", {"M id", "body"}, {"file", "reason"}),
    "close": ("close M1 to FILE > HEADING  from L1", {"M id", "body"}, {"file"}),
    "reopen": ("reopen M1 to FILE > HEADING  from L1", {"M id", "body"}, {"file"}),
    "move": ("move M1-M3 to FILE > HEADING", {"M id", "file"}, set()),
    "rename": ("rename FILE to FILE, or rename FILE > HEADING to FILE > HEADING", {"file"}, {"reason"}),
    "retire": ("retire M1 M2  because REASON", {"M id", "reason"}, set()),
    "flag": ("flag M1  from L1", {"body"}, {"M id", "L id"}),
    "answer": ("answer Q1  from L1", {"Q id"}, set()),
    "fit": ("fit, or fit keep M1 M2", set(), {"M id"}),
    "note": ("note", {"body"}, set()),
    "done": ("done", set(), set()),
}
VERBS = tuple(_FORMS)
_STRAY_COMMAND = rf"(?m)^ {{0,8}}(?:(?:{'|'.join(VERBS)}) (?:(?:keep )?M\d|\S{{1,200}}\.md\b)|(?:fit|note|done)$)"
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
    """Return the commands, and an error for each that is not well formed."""
    if len(text) > MAX_CHARS or blocks.unix(text).rstrip().count("\n") >= MAX_LINES:
        return [], [_too_large(file, f"{MAX_LINES:,} lines or {MAX_CHARS:,} characters")]
    commands: list[Command] = []
    errors, named = [], 0
    for number, head, body in _paragraphs(text):
        try:
            if commands and commands[-1].verb == "done":
                raise ValueError("nothing may follow `done`", "Make `done` the last line.")
            commands.append(_command(number, head, blocks.dedent(body)))
            named += len(commands[-1].ids) + len(commands[-1].sources)
        except ValueError as problem:
            cause, fix = problem.args
            shown = words.excerpt(secrets.mask(head[:2000]), 60)
            errors.append(Finding("EDIT_SYNTAX", f"{file} line {number}: `{shown}`: {cause}.", fix, file, number))
        if named > MAX_IDS_IN_ALL:
            return [], [_too_large(file, f"{MAX_IDS_IN_ALL:,} ids, with ranges counted in full")]
    places = {(command.path, command.headings) for command in commands if command.path}
    if len(places) > MAX_PLACES or sum(command.verb == "rename" for command in commands) > MAX_RENAMES:
        return [], [_too_large(file, f"{MAX_PLACES} different places to add or move to, or {MAX_RENAMES} renames")]
    if not commands or commands[-1].verb != "done":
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


def _command(number: int, head: str, body: str) -> Command:
    """Return one command, or raise a ValueError with the cause and the fix."""
    word, _, rest = " ".join(head.split()).partition(" ")
    verb = next((known for known in VERBS if known == word.lower().removesuffix(":")), None)
    if verb is None or head[0].isspace():
        fix = f"Start a command ({', '.join(VERBS)}) in column 1, and indent its body by two spaces."
        raise ValueError("not a command", fix)
    is_outcome = verb in ("close", "reopen") and body == "done"
    if not is_outcome and "```" not in body and (stray := re.search(_STRAY_COMMAND, body)):
        raise ValueError(f"`{stray[0].split()[0]}` is indented, and so part of its body", "Start it in column 1.")
    if verb == "note":
        body, rest = f"{rest}\n{body}".strip(), ""
    needed, allowed = _FORMS[verb][1:]
    rest, reason = f" {rest}", ""
    if "reason" in needed | allowed:
        rest, _, reason = rest.partition(" because ")
    rest, sources = _split_sources(rest)
    if not sources:
        reason, sources = _split_sources(reason)
    command = _with_targets(Command(verb, number, sources=sources, reason=reason.strip(), body=body), rest)
    parts = {f"{name[0]} id" for name in command.ids}
    parts.update(name for name, part in (("file", command.path), ("reason", command.reason), ("body", body)) if part)
    if missing := needed - parts:
        raise _misuse(verb, f"it has no {min(missing)}")
    if extra := parts - needed - allowed:
        raise _misuse(verb, f"it takes no {min(extra)}")
    kinds = {name[0] for name in sources}
    if "Q" in kinds or (verb == "answer" and kinds != {"L"}):
        raise _misuse("answer", "a question (Q) is closed by `answer`, from a block (L)")
    return command


def _with_targets(command: Command, rest: str) -> Command:
    """Return the command with the ids and the places that the rest of its line names."""
    verb = command.verb
    listed, _, place = ("", "", rest) if verb == "add" else rest.partition(" to ")
    if verb == "rename":  # a heading may hold the word "to", so it counts only before a file's name
        old, *new = re.split(r" to (?=`?(?:\./)?(?:memory/|MEMORY\.md))", rest, maxsplit=1)
        listed, place, (old_path, old_headings) = "", "".join(new), _place(old)
        command = command._replace(old_path=old_path, old_headings=old_headings)
    ids, (path, headings) = _ids(listed.removeprefix(" keep") if verb == "fit" else listed), _place(place)
    is_uneven = verb == "rename" and (not command.old_path or bool(command.old_headings) != bool(headings))
    if ids is None or is_uneven or not all(command.old_headings + headings):
        raise _misuse(verb, "its parts are not as expected")
    return command._replace(ids=ids, path=path, headings=headings)


def _misuse(verb: Verb, cause: str) -> ValueError:
    usage, needed, _ = _FORMS[verb]
    below = ", with its text on the next line, indented by two spaces" if "body" in needed else ""
    return ValueError(cause, f"Write it as: {usage}{below}")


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
