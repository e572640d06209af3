"""What the vault should say: one page for each section of the index, each topic file and each plan."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from _dream.errors import BadFileError, Finding
from _dream.markdown import blocks, pointers, words
from _dream.markdown.blocks import Block
from _dream.names import INDEX, topic_key
from _dream.privacy import secrets
from _dream.privacy.screen import Screen
from _dream.sources import discovery, plans
from _dream.workspace import Workspace

PEOPLE, PROJECTS, PLANS, TOOLS = "People", "Projects", "Plans", "Tools"
TAGS = {PEOPLE: "#person #memory", PROJECTS: "#project #memory", PLANS: "#plan #memory", TOOLS: "#tool #memory"}

# The words of a title that choose its folder, in English, German and Chinese. Any other goes to Projects.
_FOLDER_WORDS = {
    PEOPLE: "people person persons contact contacts family friends team colleagues relationships user owner about "
    "personen menschen kontakte familie freunde kollegen 人物 人员 联系人 家人 朋友 同事 团队 用户",
    PROJECTS: "project projects work projekt projekte arbeit 项目 工作",
    TOOLS: "tool tools tooling technical tech infrastructure infra server servers setup config configuration software "
    "hardware equipment devices services scripts commands stack environment integrations werkzeuge technik geräte "
    "工具 技术 配置 设备 服务器 环境",
}
_GROUP_WORDS = set(" ".join([*_FOLDER_WORDS.values(), "active current key my our aktive aktuelle"]).split())
_GROUP_WORDS -= {"about", "user", "owner", "server", "project", "person", "tool", "用户"}  # these name one thing


class Page(NamedTuple):
    folder: str
    name: str  # what its file is called, before that is made safe
    title: str
    text: str  # Markdown, masked
    file: str = ""  # its source in the workspace
    section: tuple[str, ...] = ()
    is_shared: bool = False  # a topic's page that also holds the index's section on it


def collect(workspace: Workspace, screen: Screen) -> tuple[list[Page], list[Finding]]:
    """Return the pages, and a finding for each file that cannot be read. Of two with one name, the first keeps it."""
    found: list[Page] = []
    unread = []
    for path in (*workspace.listing.topics, INDEX, *discovery.plans(workspace)):
        try:
            text = workspace.text(path)
        except BadFileError as error:
            unread.append(error.finding(path))
            continue
        if path == INDEX or path.startswith("memory/"):
            file = screen.file(path, text)
            shown = (line for number, line in enumerate(file.lines, 1) if not file.hides(number))
            found += _from_memory(path, "\n".join(shown))
        else:
            found += _from_plan(path, secrets.mask(blocks.unix(text)), screen)
    return _joined(found, [finding.file for finding in unread]), unread


def _joined(found: list[Page], unread_files: list[str]) -> list[Page]:
    """Put a section of the index on top of the topic of its name, and drop one that only points to topics."""
    topics = [page for page in reversed(found) if page.file.startswith("memory/")]
    by_name = {_file_key(page.file): page for page in topics if not page.section}
    by_name.update((topic_key(page.title), page) for page in topics)
    waiting = set(map(_file_key, unread_files))
    joined = {page: page for page in found}
    for page in found:
        if page.file != INDEX:
            continue
        parsed, name = blocks.parse(page.text), topic_key(page.title)
        topic = by_name.get(name)
        if all(_is_pointer(block) for block in parsed if block.is_entry) or (name in waiting and not topic):
            del joined[page]
        elif topic and not joined[topic].is_shared:  # a second section of that name is about something else
            joined[topic] = _shared(topic, parsed)
            del joined[page]
    return list(joined.values())


def _shared(topic: Page, section: list[Block]) -> Page:
    own = _markdown([block for block in section if not (_is_pointer(block) and topic.file in block.text)])
    rest = topic.text
    if not rest.startswith("#") and any(block.level for block in section):
        rest = f"## {topic.title}\n\n{rest}"  # or it would read as part of the last subsection
    return topic._replace(text=f"{own}\n\n{rest}", is_shared=True)


def _file_key(path: str) -> str:
    return topic_key(path[:-3].rpartition("/")[2])


def _is_pointer(block: Block) -> bool:
    return block.is_entry and pointers.is_bare(block.text, spare_words=0)


def _from_memory(path: str, text: str) -> Iterator[Page]:
    parsed = [block for block in blocks.parse(text) if block.kind not in ("front-matter", "comment", "notice")]
    *folders, stem = path[:-3].removeprefix("memory/").split("/")
    title = "Memory" if path == INDEX else stem
    first = next((block for block in parsed if block.kind != "blank"), None)
    if first and first.level == 1 and (path != INDEX or sum(block.level == 1 for block in parsed) == 1):
        parsed.remove(first)
        if path != INDEX:
            title = _title(first) or title
    yield from _pages(Page(_folder(*folders, stem), title, title, "", path), parsed, always_split=path == INDEX)


def _pages(page: Page, parsed: list[Block], always_split: bool = False) -> Iterator[Page]:
    """Yield a section's page. One that only groups others, as "People" does, gives each of them a page."""
    page = page._replace(folder=page.folder or _folder(page.title))
    terms = {page.title} if page.title in _GROUP_WORDS else words.terms(page.title)
    own, sections = _sections(parsed) if always_split or (terms and terms <= _GROUP_WORDS) else (parsed, {})
    if any(block.is_entry for block in own):
        yield page._replace(folder=page.folder or PROJECTS, text=_markdown(own))
    for title, inner in sections.items():
        yield from _pages(page._replace(name=title, title=title, section=(*page.section, title)), inner)


def _sections(parsed: list[Block]) -> tuple[list[Block], dict[str, list[Block]]]:
    """Return what comes before the first heading, and the outermost sections. A repeated heading is one section."""
    own: list[Block] = []
    sections: dict[str, list[Block]] = {}
    current, level = own, 6
    for block in parsed:
        if block.kind == "heading" and block.level <= level:
            current, level = sections.setdefault(_title(block) or "Untitled", []), block.level
        else:
            current.append(block)
    return own, sections


def _title(heading: Block) -> str:
    return " ".join(blocks.without_comments(heading.headings[-1]).split())


def _folder(*names: str) -> str:
    """Return the folder that the first telling word names, if there is one."""
    for name in names:
        for token in (*words.tokens(name), *sorted(words.terms(name)), name):
            for folder, known in _FOLDER_WORDS.items():
                if token in known.split():
                    return folder
    return ""


def _markdown(parsed: list[Block]) -> str:
    """Return the text without the host's comments, and with the outermost heading right under the page's title."""
    top = min((block.level for block in parsed if block.kind == "heading"), default=2)
    parts = []
    for block in parsed:
        if block.kind == "heading":
            parts.append(f"{'#' * min(6, block.level - top + 2)} {_title(block)}\n")
        elif "<!--" in block.raw and "`" not in block.raw and block.kind != "fence":
            parts.append(blocks.without_comments(block.raw).strip("\n").rstrip() + "\n")
        else:
            parts.append(block.raw)
    return "".join(parts).strip("\n").rstrip()


def _from_plan(path: str, text: str, screen: Screen) -> Iterator[Page]:
    """Yield a plan's page, less what is excluded or forgotten: `forget` never edits a plan."""

    def is_withheld(part: str) -> bool:
        return screen.excludes(part) or bool(screen.forgotten_on(part))

    plan = plans.parse(path, text)
    if plan.is_blank or is_withheld(path) or is_withheld(plan.name):
        return
    phases = [phase for phase in plan.phases if not is_withheld(f"{phase.label} {phase.status}")]
    tag = "#completed" if plan.status == plans.COMPLETE else "#active"
    fields = {"Status": f"{plan.status} {tag}", "Goal": plan.goal, "Current phase": plan.current_phase}
    parts = [f"**{label}:** {said}" for label, said in fields.items() if said and not is_withheld(f"{label}: {said}")]
    if phases:
        rows = ("| " + " | ".join(cell.replace("|", "\\|") for cell in phase) + " |" for phase in phases)
        parts += ["## Phases", "\n".join(("| # | Phase | Status |", "|---|---|---|", *rows))]
    folder = path.rpartition("/")[0].rpartition("/")[2]  # memory-dreaming names a plan's note for it too
    yield Page(PLANS, plan.name if folder in ("", ".planning") else folder, plan.name, "\n\n".join(parts), path)
