"""Files as people really save them give the same night as clean ones."""

import json
import os
import subprocess

import pytest

from support.scratch import Processes, codes, offered, with_ids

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
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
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


@pytest.mark.parametrize("data", [LOG.rstrip(), LOG.partition("\n")[2], LOG.replace("## Van\n", "```\n\n")])
def test_a_log_with_no_final_newline_no_heading_or_an_open_fence(ws, data):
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


def test_an_ambiguous_topic_is_never_rewritten(ws):
    data = "- 水泵每周一检查\n".encode("gbk")
    ws.write("memory/van.md", "- The van is red.\n")
    ws.write("memory/pump.md", data)
    ws.log(LOG)
    night, edits = ws.open(), "add %s  from L1\n  - The van is in bay 5.\ndone\n"
    assert codes(night.finalize(edits % "memory/pump.md")) == ["ENCODING_AMBIGUOUS"]
    assert night.finalize(edits % "memory/van.md")["status"] == "committed"
    assert ws.memory()["memory/pump.md"] == data and ws.start()["noop"]


def test_an_ambiguous_index_starts_no_run_and_costs_no_news(ws):
    index = ws.write("MEMORY.md", "- 水泵每周一检查\n".encode("gbk"))
    ws.log(LOG)
    assert ws.start()["code"] == "ENCODING_AMBIGUOUS"
    ws.write("MEMORY.md", index.read_bytes().decode("gbk"))
    assert offered(ws.open().brief) == BLOCKS


def test_an_ambiguous_edits_file_is_named(ws):
    ws.log(LOG)
    night = ws.open()
    night.edits_file.write_bytes("add MEMORY.md  from L2\n  - 水泵每周一检查\ndone\n".encode("gbk"))
    result = ws.guard("finalize", night.id)
    assert codes(result) == ["ENCODING_AMBIGUOUS"] and "edits.txt line 2" in result["errors"][0]["message"]


@pytest.mark.parametrize("locale", ["C", "zh_CN.GBK"])
def test_any_locale_and_any_name(tmp_path, locale):
    ws = Processes(tmp_path)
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
    os.truncate(ws.log("", "2026-03-08"), 9 * 2**20)
    os.mkfifo(ws.root / "memory/2026-03-07.md")
    (ws.root / "memory/2026-03-06.md").mkdir()
    ws.log("- No such day.\n", "2026-03-39")
    night = ws.open()
    assert offered(night.brief) == BLOCKS and "memory/2026-03-06.md is not a regular file" in night.brief
    assert night.finalize("done\n")["status"] == "committed"
    assert sorted(codes(ws.start(), "warnings")) == ["LOG_TOO_LARGE", "PATH_TYPE", "PATH_TYPE", "UNSAFE_DAILY_LOG"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("- Café für zwei\r\n".encode("utf-16"), "is UTF-16"),
        ("- Café für zwei\n".encode("utf-32"), "is UTF-32"),
        ("\n- Café für zwei\n".encode("cp1252"), "line 2 is not UTF-8"),
        ("- Café für".encode() + " zwei\r\n".encode("utf-16-le"), "line 1 holds a NUL byte"),
    ],
)
def test_the_command_that_is_printed_converts_the_file(ws, data, cause):
    log = ws.write("memory/2026-03-09 it's $HOME.md", data)
    log.chmod(0o600)
    (warning,) = ws.start()["warnings"]
    assert warning["code"] == "ENCODING_AMBIGUOUS" and cause in warning["message"]
    subprocess.run(warning["next"].partition(": ")[2], shell=True, cwd=ws.root, check=True, timeout=60)
    assert offered(ws.open().brief) == ["- Café für zwei"]
    assert log.stat().st_mode & 0o777 == 0o600 and len(ws.tree("memory/")) == 1
