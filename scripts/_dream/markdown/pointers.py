"""References from one memory file to another, in every syntax that people use."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from _dream.names import INDEX, folded

from . import words
from .blocks import without_comments, without_marker
from .view import MemoryView

_NAME = r"[^\s`\"'()<>\[\]{}*|,;:，。；：、（）]"
_POINTER = re.compile(
    r"\[\[(?P<wiki>[^\[\]|#\n]{1,200})(?:[#|][^\[\]\n]{0,200})?\]\]"
    r"|\](?:\(|: )<?(?P<link>[^()<>\[\]\n#:]{1,300}?\.md)(?![\w.])"
    r"|[`\"](?P<quoted>(?:\./)?memory/[^`\"\n]{1,200}?\.md)(?=[`\"#])"
    rf"|(?<![A-Za-z0-9_.-])(?P<bare>(?:\./)?memory/{_NAME}{{1,200}}?(?:\.md(?![A-Za-z0-9]|\.[a-z])|/(?!{_NAME}|[<{{*\[])))"
    r"|(?<![\w./-])(?P<name>[\w./-]{1,200}\.md)(?![A-Za-z0-9])"
)
_ANCHOR = re.compile(r"#[\w%-]{1,200}")
_WIKI_ANCHOR = re.compile(r"#[^\[\]|\n]{1,200}")
_CODE = re.compile(r"```[^`]*```|`[^`\n]*`")
_TEMPLATE = re.compile(r"YYYY|[<>{}*$]|\.\.\.|/[xX]{3}")
_POINTING = words.stems("see details notes more moved siehe")


class Pointer(NamedTuple):
    target: str
    firm: bool  # surely meant as a pointer into this workspace, and so broken if it leads nowhere
    wiki: bool = False


def find(text: str) -> Iterator[Pointer]:
    return (pointer for _, pointer in _matches(text) if not _TEMPLATE.search(pointer.target))


def blanked(text: str, exists: Callable[[Pointer], object] = lambda _: False) -> str:
    """The text without firm pointers, name patterns, and names that `exists` knows."""
    pieces, position = [], 0
    for (start, end), pointer in _matches(text):
        if pointer.firm or pointer.target == INDEX or "YYYY" in pointer.target or exists(pointer):
            anchor = _ANCHOR.match(text, end)
            pieces.append(text[position:start])
            position = max(position, anchor.end() if anchor else end)
    return " ".join([*pieces, text[position:]])


def written(path: str) -> str:
    """`path` in a form that `find` reads back."""
    return path if re.fullmatch(f"{_NAME}+", path) else f"`{path}`"


def title_of(path: str) -> str:
    name = re.sub(r"(?<!\d)-|-(?!\d)|_", " ", posixpath.basename(path)[:-3]).strip() or "Topic"
    return name[0].upper() + name[1:]


def is_bare(text: str, spare_words: int = 1) -> bool:
    """Whether an entry only says where topics are, as "Garden: memory/garden.md" does and "Ben is vegan, see ..." not.

    It may hold `spare_words` words that are not in the names of the files.
    """
    text = without_marker(without_comments(text))
    targets = [pointer.target for pointer in find(text)]
    if not targets:
        return False
    names = " ".join(targets)
    own = words.stems(re.sub("[详参]见", " see ", blanked(text, bool))) - words.stems(names) - _POINTING
    run_together = "".join(words.tokens(names))  # "Home lab: memory/homelab.md"
    return sum(len(stem) < 3 or stem not in run_together for stem in own) <= spare_words


def redirected(text: str, origin: str, new_place: Callable[[Pointer, str], tuple[str, str] | None]) -> str:
    """The text with each pointer respelled for the file and heading that `new_place` gives for it and its anchor."""
    pieces, position = [], 0
    for (start, end), pointer in _matches(text):
        anchor = (_WIKI_ANCHOR if pointer.wiki else _ANCHOR).match(text, end)
        if start >= position and (place := new_place(pointer, anchor[0][1:] if anchor else "")):
            path, heading = place
            if text.endswith(f"/{pointer.target}", start, end):  # what leads to the workspace stays
                start = end - len(pointer.target)
            pieces += [text[position:start], _respelled(path, pointer, text[max(0, start - 4) : start], origin)]
            position = end
            if anchor and heading:
                pieces.append("#" + (heading if pointer.wiki else "-".join(re.findall(r"[\w-]+", heading.lower()))))
                position = anchor.end()
    return "".join(pieces) + text[position:]


def _respelled(path: str, old: Pointer, lead: str, origin: str) -> str:
    is_link = lead.rstrip("<").endswith(("](", "]: "))
    if old.wiki:
        name = path if "/" in old.target else posixpath.basename(path)
        return name if old.target.endswith(".md") else name[:-3]
    if not old.target.startswith("memory/") and (is_link or path.count("/") == 1):
        top = "" if is_link else "memory"  # a bare name in the index means a topic
        path = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(origin) or top}")
    if is_link:
        return re.sub(r"[ ()%]", lambda letter: f"%{ord(letter[0]):02X}", path)
    return path if lead.endswith(("`", '"')) else written(path)


def _target(syntax: str, written: str) -> str:
    target = written.strip().removeprefix("./")
    if syntax == "link":
        return unquote(target)
    return target[target.rindex("memory/") :] if syntax == "name" and "workspace/memory/" in target else target


def _matches(text: str) -> Iterator[tuple[tuple[int, int], Pointer]]:
    if ".md" not in text and "[[" not in text and "memory/" not in text:
        return
    # In code, `[[bin]]` is a table's name or a test in a shell.
    code = [edge for span in _CODE.finditer(text) for edge in span.span()] if "[[" in text else []
    position = 0
    while match := _POINTER.search(text, position):
        position = match.end()
        syntax = match.lastgroup or ""
        if syntax == "name" and (inner := re.search(r"[^\x00-\x7f]memory/", match[0])):
            position = match.start() + inner.start() + 1  # glued to Chinese text
            continue
        if syntax == "wiki" and (bisect_right(code, match.start()) % 2 or not is_page_name(match[syntax])):
            continue
        target = _target(syntax, match[syntax])
        outside = target.startswith(("/", "~")) or (syntax == "bare" and text[match.start() - 1 : match.start()] == "/")
        firm = syntax != "name" and not outside and not target.endswith("/")
        yield match.span(syntax), Pointer(target, firm, syntax == "wiki")


def is_page_name(name: str) -> bool:
    """Whether `[[name]]` is a link, and not a shell's test, a matrix, or one of the host's reply directives."""
    return not (name.startswith((" ", "reply_to", "audio_as_voice", "tts")) or re.fullmatch(r"[\d\s,.]+", name))


class Links:
    """Resolves pointers in memory as it would be with `changed` written over it. An empty text is a file that goes."""

    def __init__(self, memory: MemoryView, changed: dict[str, str] | None = None) -> None:
        self.memory = memory
        self.changed = changed or {}
        self.gone = {path for path, text in self.changed.items() if not text and path != INDEX}
        self.topics = {*memory.topics, *self.changed} - {INDEX} - self.gone

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {folded(posixpath.basename(path)): path for path in sorted(self.topics, key=len, reverse=True)}

    @cached_property
    def _accented(self) -> dict[str, str]:
        """Topics by their folded paths: no one can see, or type, which Unicode form a name was saved in."""
        return {folded(path): path for path in sorted(self.topics) if not path.isascii()}

    def resolve(self, pointer: Pointer, origin: str) -> str | None:
        """The file or folder that it leads to."""
        target = pointer.target + (".md" if pointer.wiki and not pointer.target.endswith(".md") else "")
        for base in ("", posixpath.dirname(origin), "memory"):
            path = posixpath.normpath(posixpath.join(base, target))
            path = path if path in self.topics else self._accented.get(folded(path), path)
            is_ours = not path.startswith(("/", "..")) and path not in self.gone
            if path in self.topics or (is_ours and self.memory.exists(path)):
                return path
        return self._by_name.get(folded(target)) if pointer.wiki or "/" not in target else None

    def broken(self, text: str, origin: str) -> list[str]:
        """The firm pointers that lead nowhere. Comments are passed over: the host's name logs that may be gone."""
        text = without_comments(text)
        return [pointer.target for pointer in find(text) if pointer.firm and not self.resolve(pointer, origin)]

    def topics_named(self, text: str, origin: str) -> set[str]:
        """The topics that a text points to, itself or through their folder."""
        found: set[str] = set()
        for path in filter(None, {self.resolve(pointer, origin) for pointer in set(find(text))}):
            if path in self.topics:
                found.add(path)
            elif not path.endswith(".md"):
                found.update(topic for topic in self.topics if topic.startswith(path + "/"))
        return found

    def unreachable(self, wanted: Iterable[str]) -> list[str]:
        """Those of `wanted` to which no chain of pointers leads from the index."""
        missing, queue, seen = set(wanted), [INDEX], {INDEX}
        for path in queue:
            if not missing:
                break
            text = self.changed[path] if path in self.changed else self.memory.text(path) or ""
            named = self.topics_named(text, path) - seen
            missing -= named
            seen |= named
            queue += sorted(named)
        return sorted(missing)
