"""A page as the text of its region, in which every wikilink leads to a file."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from _dream.markdown import blocks, pointers, words
from _dream.names import INDEX, folded
from _dream.privacy import secrets

from . import region
from .pages import Page

MAX_RELATED = 20
SHARED_FOOTER = f" *and* `{INDEX}`"

_WIKILINK = r"(?P<embed>!?)\[\[(?P<inside>[^\[\]\n]{1,300})\]\]"
# What Obsidian would take for a tag (`#ops`, but not `#12`), or for the start of a hidden comment.
_OBSIDIAN_SYNTAX = r"(?P<syntax>(?<![^\s*_~>|])#(?=[0-9]{0,40}(?:[^\W\d]|[/-]))|%(?=%)|(?<=%)%)"
_REFERENCE = re.compile(
    r"(?<![\w/.-])(?P<tick>`?)(?P<pointer>memory/[^\s`()\[\]|]{1,200}?\.md)(?P=tick)(?![\w/#])"
    r"|(?P<code>``[^\n]{1,1000}?``|`[^`\n]{1,1000}`|\\[\\#%\[]|^[ \t]+(?:```|~~~)(?s:.{0,5000}?)^[ \t]+(?:```|~~~))"
    rf"|{_WIKILINK}"
    r"|\[(?P<label>[^\[\]\n]{1,200})\]\((?P<href>[^\s():#]{1,200}\.md)(?:#[^\s()]{0,200})?\)"
    rf"|{_OBSIDIAN_SYNTAX}",
    re.MULTILINE,
)


def unlinked(text: str) -> str:
    return re.sub(_WIKILINK, lambda link: link["inside"].rpartition("|")[2] if _is_link(link) else link[0], text)


def _is_link(brackets: re.Match[str]) -> bool:
    """Not a shell's test, an index such as `rows[["a"]]`, or a class such as `[[:alpha:]]`."""
    inside, before = brackets["inside"], brackets.string[max(0, brackets.start() - 1) : brackets.start()]
    is_code = inside[0] in "-:$\"'!" or re.fullmatch(r"[A-Za-z0-9_)]", before) is not None
    return pointers.is_page_name(inside) and not is_code


def _as_text(title: str) -> str:
    return _REFERENCE.sub(lambda found: _escaped(found) if found["syntax"] or found["inside"] else found[0], title)


def _escaped(found: re.Match[str]) -> str:
    """With a backslash, Obsidian shows it as it was written."""
    return f"\\{found[0]}" if found["syntax"] else f"{found['embed']}\\[[{_as_text(found['inside'])}]]"


def _stem(path: str) -> str:
    return path[:-3] if path.lower().endswith(".md") else path


def _base(path: str) -> str:
    return folded(_stem(path).rpartition("/")[2])


class Linker:
    def __init__(self, placed: dict[Page, str], vault_files: list[str]) -> None:
        self.placed = placed
        paths = sorted({*vault_files, *placed.values()})
        self.namesakes = Counter(map(_base, paths))
        self.notes_of: dict[str, list[str]] = {}  # a topic that groups others has a note for each
        for page, path in placed.items():
            self.notes_of.setdefault(folded(_stem(page.file)), []).append(path)
        self.files = {file: notes[0] for file, notes in self.notes_of.items()}
        # From the weakest claim on a name to the strongest.
        self.targets = {_base(path): path for path in paths}
        self.targets.update((_base(file), path) for file, path in self.files.items())
        self.targets.update((folded(page.title), path) for page, path in reversed(placed.items()))
        self.targets.update(self.files)
        self.targets.update((folded(_stem(path)), path) for path in paths)
        self.by_first_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for page, path in placed.items():
            name = re.split(r" [(–—-]|[:：（]", unlinked(page.title))[0].strip()  # "Ada (accountant)" is called Ada
            if len(name.encode()) >= 3 and (tokens := words.tokens(name)):
                self.by_first_word[tokens[0]].append((name, path))

    def body(self, page: Page) -> str:
        title = _as_text(unlinked(page.title))
        parts = [f"# {title}", "".join(self._linked(page, block) for block in blocks.parse(page.text))]
        if related := sorted(set(self._mentioned(page)) - {self.placed[page]})[:MAX_RELATED]:
            parts += ["## Related", "\n".join(f"- {self._link(path)}" for path in related)]
        parts.append(f"*Synced from* `{words.excerpt(page.file.replace('`', ' '), 300)}`")
        parts[-1] += SHARED_FOOTER * page.is_shared
        # Masked once more: taking out brackets and comments can bring a value next to the word that gives it away.
        return region.defused(secrets.mask("\n\n".join(parts))).encode("utf-8", "replace").decode()

    def _mentioned(self, page: Page) -> Iterator[str]:
        for word in self.by_first_word.keys() & words.tokens(page.text):
            yield from (path for name, path in self.by_first_word[word] if words.has_whole_word(page.text, [name]))

    def _linked(self, page: Page, block: blocks.Block) -> str:
        if block.kind == "fence" or (block.kind != "item" and block.raw.startswith(("    ", "\t"))):
            return block.raw
        bar = "\\|" if block.kind in ("row", "table-head") else "|"
        return _REFERENCE.sub(lambda reference: self._resolved(page, reference, bar), block.raw)

    def _resolved(self, page: Page, reference: re.Match[str], bar: str) -> str:
        """A pointer to a topic becomes a link to its note; a link to nothing becomes its words."""
        if reference["code"]:
            return reference[0]
        if reference["syntax"]:
            return _escaped(reference)
        if reference["pointer"]:
            parts = self.notes_of.get(folded(_stem(reference["pointer"])), [])[:MAX_RELATED]
            return ", ".join(self._link(path, "", bar) for path in parts) or reference[0]
        if reference["href"]:
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(page.file), reference["href"]))
            path = self.files.get(folded(_stem(beside))) or self.files.get(folded(_stem(reference["href"])))
            return (
                self._link(path, reference["label"], bar)
                if path
                else _as_text(f"{reference['label']} ({reference['href']})")
            )
        target, _, alias = reference["inside"].replace("\\|", "|").partition("|")
        path = self.targets.get(folded(_stem(target.partition("#")[0].strip())))
        if not path:
            return _as_text(alias or target) if _is_link(reference) else _escaped(reference)
        return reference["embed"] + self._link(path, alias or ("" if reference["embed"] else target), bar)

    def _link(self, path: str, label: str = "", bar: str = "|") -> str:
        """By name alone where that is unambiguous, as Obsidian writes it."""
        name = _stem(path).rpartition("/")[2]
        target, label = name if self.namesakes[_base(path)] == 1 else _stem(path), label or name
        if set(target) & set("#^[]|"):
            return label  # the owner gave the note a name that no link can hold
        return f"[[{target}]]" if label == target else f"[[{target}{bar}{label}]]"
