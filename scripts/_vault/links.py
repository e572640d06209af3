"""A page as the text of its region: pointers become wikilinks, and nothing else becomes Obsidian's syntax."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from _dream.markdown import blocks, pointers, words
from _dream.names import INDEX, folded
from _dream.privacy import secrets

from . import region
from .pages import Page

MAX_LINKS = 20  # for one pointer, and under "Related"
SHARED_FOOTER = f" *and* `{INDEX}`"

_REFERENCE = re.compile(
    r"(?<![\w/.-])(?P<tick>`?)memory/[^\s`()\[\]|]{1,200}?\.md(?P=tick)(?![\w/#])"
    r"|(?P<code>``[^\n]{1,1000}?``|`[^`\n]{1,1000}`|\\[\\#%\[]|^[ \t]+(?:```|~~~)(?s:.{0,5000}?)^[ \t]+(?:```|~~~))"
    r"|\[\[(?P<wiki>[^\[\]\n]{1,300})\]\]"
    r"|\[(?P<label>[^\[\]\n]{1,200})\]\([^\s():#]{1,200}\.md(?:#[^\s()]{0,200})?\)"
    # What Obsidian would take for a tag (`#ops`, but not `#12`), or for the start of a hidden comment.
    r"|(?P<syntax>(?<![^\s*_~>|])#(?=[0-9]{0,40}(?:[^\W\d]|[/-]))|%(?=%)|(?<=%)%)",
    re.MULTILINE,
)


class Linker:
    def __init__(self, placed: dict[Page, str], vault_files: list[str], links: pointers.Links) -> None:
        self._placed, self._links = placed, links
        self._namesakes = Counter(folded(_name(path)) for path in {*vault_files, *placed.values()})
        self._by_title = {folded(page.title): [path] for page, path in reversed(placed.items())}
        self._by_file: dict[str, list[str]] = defaultdict(list)  # a topic that groups others has a note for each
        self._by_first_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for page, path in placed.items():
            self._by_file[page.file].append(path)
            called = re.split(r" [(–—-]|[:：（]", page.title)[0].strip("[] ")  # "Ada (accountant)" is called Ada
            if len(called.encode()) >= 3 and (tokens := words.tokens(called)):
                self._by_first_word[tokens[0]].append((called, path))

    def body(self, page: Page) -> str:
        text = ""
        for block in blocks.parse(f"# {page.title}\n\n{page.text}"):
            bar = "\\|" if block.kind in ("row", "table-head") else "|"
            text += block.raw if block.kind == "fence" else self._linked(block.raw, page.file, bar)
        if related := self._mentioned(page):
            text += "\n\n## Related\n\n" + "\n".join(f"- {self._link(path)}" for path in related)
        text += f"\n\n*Synced from* `{words.excerpt(page.file.replace('`', ' '), 300)}`"
        if page.is_shared:
            text += SHARED_FOOTER
        # Masked once more: taking out comments can bring a value next to the word that gives it away.
        return region.defused(secrets.mask(text)).encode("utf-8", "replace").decode()

    def _mentioned(self, page: Page) -> list[str]:
        """Return the other notes whose names a page uses."""
        found: set[str] = set()
        for word in self._by_first_word.keys() & words.tokens(page.text):
            found.update(path for name, path in self._by_first_word[word] if words.has_whole_word(page.text, [name]))
        return sorted(found - {self._placed[page]})[:MAX_LINKS]

    def _linked(self, text: str, file: str, bar: str) -> str:
        """Return a text of `file` with links to our notes. A backslash has Obsidian show the rest as it was written."""

        def resolved(reference: re.Match[str]) -> str:
            if reference["code"]:
                return reference[0]
            if reference["syntax"]:
                return f"\\{reference[0]}"
            target, _, alias = (reference["wiki"] or "").replace("\\|", "|").partition("|")
            topics = sorted(self._links.topics_named(f"[[{target}]]" if target else reference[0], file))
            notes = self._by_file[topics[0]] if topics else self._by_title.get(folded(target), [])
            if notes:
                label = (reference["label"] or alias or target) if len(notes) == 1 else ""
                return ", ".join(self._link(path, label, bar) for path in notes[:MAX_LINKS])
            if not reference["wiki"] or folded(_name(target.partition("#")[0])) in self._namesakes:
                return reference[0]
            return f"\\[[{self._linked(reference['wiki'], file, bar)}]]"

        return _REFERENCE.sub(resolved, text)

    def _link(self, path: str, label: str = "", bar: str = "|") -> str:
        """Return a wikilink, by name alone where that is unambiguous, as Obsidian writes it."""
        name = _name(path)
        target = name if self._namesakes[folded(name)] == 1 else path[:-3]
        label = label or name
        if set(target) & set("#^[]|"):
            return label  # the owner gave the note a name that no link can hold
        return f"[[{target}]]" if label == target else f"[[{target}{bar}{label}]]"


def _name(path: str) -> str:
    return re.sub(r"(?i)\.md$", "", path.rpartition("/")[2])
