"""references/one-night.md shows what the scripts really print."""

import re

from support.scratch import REPO, SCRIPTS

PAGE = REPO / "references/one-night.md"


def play(ws, index, topic, log, first_edits, mended_edits):
    """What the page must show after each of its inputs."""
    ws.write("MEMORY.md", index)
    ws.write("memory/garden.md", topic)
    ws.log(log)
    night = ws.open()
    doubted, committed = night.finalize(first_edits), night.finalize(mended_edits)
    [doubt], [held] = doubted["errors"], committed["held"]
    printed = (
        night.brief.partition("\n## Edits")[0],
        f"{doubt['code']}: {doubt['message']}\n{doubt['next']}\n",
        f"{committed['summary']}\n{held['id']}: {held['text']}\n{held['reason']}\n",
        ws.read("memory/garden.md"),
    )
    return [text.replace(night.id, "RUN").replace(str(SCRIPTS), "scripts").replace(str(ws), "WS") for text in printed]


def test_the_worked_night_is_what_happens(ws):
    index, topic, log, brief, first, doubt, mended, result, after = re.findall(
        r"(?s)```\w+\n(.*?)```", PAGE.read_text(encoding="utf-8")
    )
    assert play(ws, index, topic, log, first, mended) == [brief, doubt, result, after]
