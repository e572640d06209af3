"""Files as people really save them give the same night as clean ones."""

import codecs
import json
import os
import random

import pytest

from _dream.encoding import decode
from _dream.errors import BadFileError
from support.scratch import codes, offered, with_ids

INDEX = "# Memory\n\n## Café\n- The van is in bay 2.\n- 喜欢乌龙茶\n"
LOG = "## Van\n- Moved the van to bay 5.\n- 水泵每周一检查\n"
EDITS = (
    "replace {M:bay 2}  from L1\n  - The van is in bay 5.\nadd MEMORY.md > Café  from L2\n  - 水泵每周一检查\ndone\n"
)
AFTER = "# Memory\n\n## Café\n- The van is in bay 5.\n- 喜欢乌龙茶\n- 水泵每周一检查\n"
BLOCKS = ["- Moved the van to bay 5.", "- 水泵每周一检查"]

FORMS = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "notepad": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
}


@pytest.mark.parametrize("save", FORMS.values(), ids=FORMS)
def test_every_file_in_one_form(ws, save):
    ws.write("MEMORY.md", save(INDEX))
    ws.log(save(LOG + "- Saw the doctor.\n"))
    ws.write("dreaming-config.json", save(json.dumps({"exclude": ["doctor"]}, indent=2)))
    night = ws.open()
    assert offered(night.brief) == BLOCKS
    night.edits_file.write_bytes(save(with_ids(EDITS, night.brief)))
    assert ws.guard("finalize", night.id)["status"] == "committed"
    mark = save("")
    assert ws.memory()["MEMORY.md"].startswith(save("> Write"))
    assert ws.memory()["MEMORY.md"].endswith(save(AFTER)[len(mark) :])
    assert ws.guard("undo")["ok"] and ws.memory()["MEMORY.md"] == save(INDEX)


@pytest.mark.parametrize(
    "data",
    [
        LOG.rstrip().encode(),
        LOG.partition("\n")[2].encode(),
        LOG.replace("## Van\n", "```\n\n").encode(),
        b"## Van\n- Moved the van to bay 5.\n" + "- 水泵每周一检查\r\n".encode("utf-16-le"),
        b"## Van\n" + "- Moved the van to bay 5.\r\n".encode("utf-16") + "- 水泵每周一检查\n".encode(),
    ],
    ids=["no-final-newline", "no-heading", "unclosed-fence", "utf-16-appended", "utf-16-in-the-middle"],
)
def test_untidy_logs(ws, data):
    ws.log(data)
    assert offered(ws.open().brief) == BLOCKS


def test_saving_a_log_another_way_makes_nothing_new(ws):
    ws.log(LOG)
    ws.dream()
    ws.log(FORMS["notepad"](LOG.replace("- ", "* ")))
    assert ws.start()["noop"]


@pytest.mark.parametrize(
    "data", ["- 水泵每周一检查\n".encode("gbk"), "- Café für zwei\n".encode("latin-1"), b"\x89PNG\0\0\0\r"]
)
def test_an_ambiguous_log_is_named_and_waits(ws, data):
    ws.log(data, "2026-03-08")
    ws.log(LOG)
    night = ws.open()
    assert offered(night.brief) == BLOCKS and "memory/2026-03-08.md" in night.brief
    assert "unreadable files (1)" in night.finalize("done\n")["summary"]
    idle = ws.start()
    assert idle["noop"] and codes(idle, "warnings") == ["ENCODING_AMBIGUOUS"]
    ws.log("- Café für zwei\n", "2026-03-08")
    assert offered(ws.open().brief) == ["- Café für zwei"]


@pytest.mark.parametrize("path", ["memory/pump.md", "MEMORY.md"])
def test_ambiguous_memory_is_never_rewritten(ws, path):
    data = "- 水泵每周一检查\n".encode("gbk")
    ws.write("memory/van.md", "- The van is red.\n")
    ws.write(path, data)
    ws.log(LOG)
    night, edits = ws.open(), "add %s  from L1\n  - The van is in bay 5.\ndone\n"
    assert codes(night.finalize(edits % path)) == ["ENCODING_AMBIGUOUS"]
    result = night.finalize(edits % "memory/van.md")
    assert result["status"] == "committed"
    assert path != "MEMORY.md" or "MEMORY.md could not be used" in result["summary"]
    assert ws.memory()[path] == data and ws.start()["noop"]


def test_an_ambiguous_edits_file_is_named(ws):
    ws.log(LOG)
    night = ws.open()
    night.edits_file.write_bytes("add MEMORY.md  from L2\n  - 水泵每周一检查\ndone\n".encode("gbk"))
    result = ws.guard("finalize", night.id)
    assert codes(result) == ["ENCODING_AMBIGUOUS"] and "edits.txt line 2" in result["message"]


@pytest.mark.parametrize("locale", ["C", "POSIX", "zh_CN.GBK", "de_DE.ISO-8859-1"])
def test_any_locale_and_any_name(ws, locale):
    ws.env.update(LC_ALL=locale, PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    ws.write("memory/2026-03-09_周报.md", LOG)
    ws.dream("add memory/水泵 notes.md  from L2\n  - 水泵每周一检查\nadd MEMORY.md\n  - `memory/水泵 notes.md`\ndone\n")
    assert ws.json("transaction_list", ws, "--why", "每周一")["current"][0]["file"] == "memory/水泵 notes.md"


def test_an_index_without_a_final_newline_is_not_glued_to(ws):
    ws.write("MEMORY.md", INDEX.rstrip())
    ws.log(LOG)
    ws.dream(EDITS)
    assert ws.read("MEMORY.md").endswith(AFTER)


def test_a_file_past_the_limit_or_of_the_wrong_type_costs_only_itself(ws):
    ws.log(LOG)
    os.truncate(ws.log("", "2026-03-08"), 33 * 2**20)
    os.mkfifo(ws.root / "memory/2026-03-07.md")
    ws.log("- No such day.\n", "2026-03-39")
    ws.dream()
    assert sorted(codes(ws.start(), "warnings")) == ["LOG_TOO_LARGE", "PATH_TYPE", "UNSAFE_DAILY_LOG"]


WORDS = [
    "- ",
    "## ",
    "a",
    "7.",
    "the van is red",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "\x1b[0m",
    "é",
    "Привет",
    "水泵",
    "上",
    "🌵",
]


def test_a_few_stray_nuls_anywhere_are_refused_and_named():
    chance = random.Random(1)
    for _ in range(30_000):
        text = "".join(chance.choices(WORDS, k=chance.choice([0, 1, 2, 3, 5, 10, 40])))
        data = bytearray(text.encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.choice([0, 1, len(data), data.find(b"\n") + 1, *chance.choices(range(len(data) + 1), k=3)])
            data[at : at + chance.randint(0, 1)] = b"\0"  # put in, or written over a byte
        line = data.count(b"\n", 0, data.index(0)) + 1
        with pytest.raises(BadFileError, match=f"^a.md line {line} holds a NUL"):
            decode(chance.choice([b"", codecs.BOM_UTF8]) + bytes(data), "a.md")


@pytest.mark.parametrize(
    "line",
    ["ok", "- 你好", "- 水泵上周检查", "水泵检查", "Привет", "- ありがとう", "• one … two", "“Yes”", "- 🌵"],
)
def test_real_utf_16_is_still_read(line):
    line += "\r\n"
    for codec in ("utf-16-le", "utf-16"):
        assert decode(LOG.encode() + line.encode(codec) * 2 + b"- End.\n", "a.md").text == f"{LOG}{line * 2}- End.\n"
        assert decode(LOG.encode() + line.encode(codec), "a.md").text == LOG + line
    for codec in ("utf-16-le", "utf-16-be"):
        assert decode(f"# {line}".encode(codec), "a.md")[:2] == (f"# {line}", codec)


@pytest.mark.parametrize(
    "data",
    [
        "- 水泵\n\0- 每周一检查.\n".encode("gbk"),
        b"- Bay 27.\0\n- Water the cacti.\n" + "- More.\r\n".encode("utf-16-le"),
        b"- Bay 27.\n" + bytes(4096),
    ],
    ids=["in-gbk", "before-utf-16", "after-a-power-cut"],
)
def test_stray_nuls_in_other_company(data):
    with pytest.raises(BadFileError, match="holds a NUL"):
        decode(data, "a.md")


def test_a_wide_line_with_one_nul_is_read_among_others():
    wide = "## Pump\n水泵每周一检查\n"
    assert decode(LOG.encode() + wide.encode("utf-16-le"), "a.md").text == LOG + wide


def test_an_index_with_a_stray_nul_is_named_and_left_as_it_is(ws):
    data = b"- Van is in the south bay 27.\x00\n- NEVER water the cacti.\n\n## Work\n- Desk is green.\n"
    ws.write("MEMORY.md", data)
    ws.log(data, "2026-03-08")
    ws.log(LOG)
    night = ws.open()
    assert offered(night.brief) == BLOCKS and "memory/2026-03-08.md line 1 holds a NUL" in night.brief
    assert "MEMORY.md line 1 holds a NUL" in night.finalize("done\n")["warnings"][0]["message"]
    assert ws.memory()["MEMORY.md"] == data
