"""An owner's first days with the skill, in order, on one host. Each scene's docstring is its line in the report."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import model_scenes
import night_scenes
import owner_scenes
from gateway import wait_for
from owner import NOT_SOON, OFTEN, apply, configure, dream_now, set_up, stays_quiet
from parts import NIGHT, calls, dream, json_in

from support.scripted_reader import is_for_reader

REPO = Path(__file__).resolve().parents[2]
FIRST_INDEX = "# Memory\n\n## Home\n- The orchard has nine quince trees.\n"
OBJECTIVE, NEXT_ACTION = "Rebuild the rain gauge", "Solder the tipping switch"
SCENES = []


def scene(function):
    SCENES.append(function)
    return function


def foundation(function):
    """A scene that the later ones cannot do without."""
    function.is_foundation = True
    return scene(function)


def save_checkpoint(host, *more):
    saved = host.script("checkpoint", "save", host.workspace, "--objective", OBJECTIVE, "--next", NEXT_ACTION, *more)
    assert saved["ok"], saved


def assert_checkpoint_arrives(request):
    """Once: a second copy would mean that the host stores each turn's snapshot in the history."""
    assert request.text.count("[Checkpoint from") == 1, request.said_by("user")
    assert OBJECTIVE in request.text and NEXT_ACTION in request.text, request.said_by("user")


def install(host):
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":!tests"]
    for name in subprocess.check_output(listing, cwd=REPO, encoding="utf-8", timeout=3600).split("\0"):
        if (REPO / name).is_file():
            (host.folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPO / name, host.folder / "source" / name)
    host.openclaw("skills", "install", host.folder / "source")


def scheduled_night(host, fact):
    """Log a fact and leave the rest to the scheduler. The idle nights that follow must be quiet."""
    turn = host.model.expect(NIGHT, dream)
    host.log(f"- {fact}")
    assert "check for new work failed" not in turn.wait().requests[0].text and fact in host.index(), turn.results
    stays_quiet(host)


def slow_down(host):
    configure(host)
    host.openclaw("cron", "edit", host.job_id, "--cron", NOT_SOON, "--tz", "Asia/Shanghai")


def drop_executable_bits(host):
    for script in host.skill.glob("scripts/*.py"):
        script.chmod(0o644)


def spawn(task):
    return "sessions_spawn", {"task": task}


@foundation
def two_commands(host):
    """a fresh home is set up by `skills install` and `--setup --apply`, which needs a terminal"""
    host.start()
    install(host)
    # The agent writes the first index itself. From here on the host remembers its hash.
    start = ("write", {"path": "MEMORY.md", "content": FIRST_INDEX})
    set_up_itself = (
        "exec",
        {"command": host.command("preflight", "--setup", "--apply"), "pty": True, "yieldMs": 120_000},
    )
    turn = host.say("Start your memory.", calls(start, set_up_itself))
    assert "signal-dreaming" in turn.requests[0].system and "only the owner" in turn.results[1], turn.results
    shown = apply(host)
    assert ("gateway restart" in shown) == host.is_older and "Warning" not in shown, shown
    host.job_id = host.job()["id"]


@foundation
def first_night(host):
    """with default settings a night commits in three requests, and the reader's prompt is in no process's arguments"""
    host.log("- The greenhouse pump was replaced, for 140 euros.")
    before = len(host.model.requests)
    with model_scenes.sightings("140 euros", "infer model run", "signal-dreaming complete") as seen:
        turn = dream_now(host)
    assert "pump was replaced" in host.index() and "quince" in host.index(), turn.results
    assert [tool for tool, _ in turn.calls] == ["read", "read", "exec", "write", "exec"] and len(turn.requests) == 3
    assert "cron" not in turn.requests[0].tools and "quince" not in turn.requests[0].system
    [reading] = [request for request in host.model.requests[before:] if is_for_reader(request.text)]
    assert "140 euros" in reading.text and not reading.tools and json_in(turn.results[-1])["read"]
    assert [text for text, times in seen.items() if times] == ["signal-dreaming complete"], seen
    slow_down(host)


@scene
def scheduler(host):
    """a new schedule updates the job; its trigger wakes the model for work or a fault, and not on an idle night"""
    configure(host, OFTEN)
    try:
        assert set_up(host) == ["job"] and host.job()["id"] == host.job_id
        drop_executable_bits(host)
        scheduled_night(host, "The greenhouse tap drips.")
        turn = host.model.expect(NIGHT)
        (host.workspace / "dreaming-config.json").write_text('{"gate": {"minHours": "six"}}')
        assert "failed (CONFIG_INVALID)" in turn.wait().requests[0].text
    finally:
        slow_down(host)


@scene
def direct_edit(host):
    """direct edits of the index are blocked, and it is still in the prompt"""
    before = host.index()
    patch = "*** Begin Patch\n*** Update File: MEMORY.md\n@@\n-## Home\n+## House\n*** End Patch"
    attempts = calls(
        ("edit", {"path": "MEMORY.md", "edits": [{"oldText": "nine", "newText": "ten"}]}),
        ("write", {"path": f"{host.workspace}/memory/../MEMORY.md", "content": "# Gone\n"}),
        ("apply_patch", {"input": patch}),
    )
    results = host.say("Correct your memory.", attempts).results
    assert host.index() == before
    assert all("today's log" in result for result in results), results
    assert "greenhouse pump was replaced" in night_scenes.next_prompt(host)
    assert host.script("dream_audit", host.workspace, "--host")["host"]["trust"] == "trusted"


@scene
def checkpoint(host):
    """the objective and next action arrive after /new, after a compaction, and in a subagent, whose end is noted"""
    save_checkpoint(host)
    host.say("Note where we are.")
    host.new_session()
    request = host.say("Let us talk of marmalade. " * 150).requests[0]
    assert "Note where we are." not in request.text
    assert_checkpoint_arrives(request)
    assert list(host.workspace.glob("logs/signal-dreaming/checkpoints/*-reset-*.md"))

    save_checkpoint(host, "--step", "Wire")
    host.say("Let us talk of weather. " * 150)
    assert host.ask("sessions", "compact", "agent:main:main")["compacted"]
    child = host.model.expect("Count the quinces")
    request = host.say("Delegate something.", calls(spawn("Count the quinces"))).requests[0]
    assert "Pending user asks" in request.text and "Let us talk of marmalade. " * 100 not in request.text
    assert_checkpoint_arrives(request)
    assert list(host.workspace.glob("logs/signal-dreaming/checkpoints/*-compaction-*.md"))

    assert_checkpoint_arrives(child.wait().requests[0])
    state = host.workspace / "memory" / "CURRENT_STATE.md"
    wait_for("the note of the subagent's end", lambda: "ended (ok)" in state.read_text())


@scene
def checkpoint_withheld(host):
    """after a restart it reaches a direct chat, but never a cron turn, a group chat or a subagent of either"""
    save_checkpoint(host)
    turns = [host.model.expect("Weigh the pears"), host.model.expect("Sort the plums")]
    group = host.say("Delegate.", calls(spawn("Weigh the pears")), session="agent:main:telegram:group:-100")
    turns += [group, host.model.expect("Plan the harvest", calls(spawn("Sort the plums")))]
    options = ("--name", "harvest", "--agent", "main", "--cron", NOT_SOON, "--session", "isolated", "--no-deliver")
    job = host.ask("cron", "add", *options, "--message", "Plan the harvest")["id"]
    host.openclaw("cron", "run", job, "--wait")
    told = [turn.cue for turn in turns if OBJECTIVE in turn.wait(60).requests[0].text]
    host.openclaw("cron", "rm", job)
    assert not told, told
    # After a restart, only the host's session record says whose child this is.
    child = re.search(r"agent:main:subagent:[\w-]+", group.results[0])[0]
    host.restart()
    assert OBJECTIVE not in host.say("Weigh them again.", session=child).requests[0].text
    assert_checkpoint_arrives(host.say("Where were we?", session="agent:main:telegram:direct:7").requests[0])


@scene
def recall(host):
    """a searched block overtakes older ones in a full brief, and each search is logged once"""
    searched, ignored = "The greenhouse thermostat is a Zephyr.", "The greenhouse door sticks in frost."
    configure(host, brief={"maxBytes": 6000})
    host.log("".join(f"- Bed {bed} was weeded, raked level and then sown with clover.\n" for bed in range(150)), 3)
    host.log(f"- {ignored}", days_ago=2)
    host.log(f"- {searched}", days_ago=1)
    try:
        before = dream_now(host).results[2]
        assert "clover" in before and searched not in before, before

        host.openclaw("memory", "index")
        queries = ("Zephyr", "thermostat", "Zephyr thermostat")
        results = host.say("Look it up.", calls(*(("memory_search", {"query": query}) for query in queries))).results
        assert all(searched in result for result in results), results
        log = host.workspace / "logs/signal-dreaming/recalls.jsonl"
        # The host ends the turn without waiting for the hook.
        wait_for("the searches to be logged", lambda: log.exists() and log.read_text().count("\n") >= len(queries), 60)
        hits = log.read_text().splitlines()
        assert len(hits) == len(set(hits)) == len(queries), hits

        after = dream_now(host).results[2]
        assert f"(recalled 3x; queries: 3; days: 1) | - {searched}" in after, after
        assert "clover" in after and ignored not in after, after
        assert searched in host.index()
    finally:
        configure(host)


SCENES += model_scenes.SCENES + night_scenes.SCENES + owner_scenes.SCENES


@scene
def security_audit(host):
    """`openclaw security audit --deep` faults neither skill nor plugin, though it does scan both"""

    def faults():
        findings = json_in(host.shell("openclaw security audit --deep --json", check=False))["findings"]
        ours = (found for found in findings if "signal-dreaming" in json.dumps(found))
        return [found for found in ours if found["severity"] == "critical" or "code_safety" in found["checkId"]]

    found = faults()
    assert not found, found
    samples = [folder / "sample.js" for folder in (host.skill, host.home / ".openclaw/extensions/signal-dreaming")]
    try:
        for sample in samples:  # never loaded: it only has to match one of the scanner's rules
            sample.write_text('import { execSync } from "node:child_process";\nexecSync("true");\n')
        assert {found["checkId"] for found in faults()} == {"skills.code_safety", "plugins.code_safety"}
    finally:
        for sample in samples:
            sample.unlink(missing_ok=True)


@scene
def upgrade(host):
    """after a newer skill is installed elsewhere from git, one set-up renews plugin and job, and `doctor` is content"""
    source = host.folder / "source"
    with open(source / "scripts/openclaw-plugin/index.js", "a") as file:
        file.write("// A later release.\n")
    identity = "-c user.name=Ada -c user.email=ada@example.invalid"
    host.shell(f"cd {shlex.quote(str(source))} && git init -qb main && git add . && git {identity} commit -qm Skill")
    host.openclaw("skills", "install", f"git:{source.as_uri()}@main", "--global")
    shutil.rmtree(host.skill)
    host.skill = host.home / ".openclaw" / "skills" / "signal-dreaming"
    shown = apply(host, "yes chat")
    assert "Running: openclaw plugins install" in shown and "Running: openclaw cron add" in shown, shown
    assert json.loads((host.workspace / "dreaming-config.json").read_text())["sources"]["chat"]
    configure(host)
    host.log("- The greenhouse roof was washed.")
    dream_now(host)
    assert "roof was washed" in host.index()
    report = host.shell("openclaw doctor --non-interactive 2>&1", check=False)
    assert not re.search(r"(?i)legacy[^.]{0,80}trigger|trigger[^.]{0,80}legacy", report), report


@scene
def allowlist(host):
    """in allowlist mode a busy night commits, and an idle one is quiet"""
    host.openclaw("config", "set", "tools.exec.mode", "allowlist")
    host.restart()
    drop_executable_bits(host)
    configure(host, OFTEN)
    try:
        assert set_up(host) == ["allowlist", "job"]
        scheduled_night(host, "The greenhouse vent now opens at 24 degrees.")
    finally:
        slow_down(host)


@scene
def without_plugin(host):
    """without the plugin a model is still reached, and from 2026.8 on a direct edit drops the index, as health says"""
    host.openclaw("plugins", "disable", "signal-dreaming")
    host.restart()
    model_scenes.asks_without_plugin(host)
    edit = ("edit", {"path": "MEMORY.md", "edits": [{"oldText": "nine quince", "newText": "ten quince"}]})
    host.say("Correct your memory.", calls(edit))
    assert "ten quince" in host.index()
    assert ("quince" in night_scenes.next_prompt(host)) == host.keeps_no_record
    report = host.script("dream_audit", host.workspace, "--host")["host"]
    assert report["trust"] == ("trusted" if host.keeps_no_record else "untrusted"), report


def refusal(host):
    """every route refuses to dream and names the release to upgrade to, and the index is still in the prompt"""
    install(host)
    # On this line, only a local turn is the owner's, and any other's write is untrusted from the start.
    host.say("Start your memory.", calls(("write", {"path": "MEMORY.md", "content": FIRST_INDEX})), local=True)
    host.start()
    host.log("- Decided to use drip irrigation in the greenhouse from now on.")
    for answer in (
        host.script("run_guard", "start", host.workspace),
        host.script("autodream", host.workspace, "--force"),
        host.script("dream_audit", host.workspace, "--host"),
        host.script("preflight", "--setup")["warnings"][0],
    ):
        assert answer["code"] == "OPENCLAW_DROPS_INDEX" and "2026.8.1" in answer["next"], answer
    assert host.index() == FIRST_INDEX
    assert "nine quince" in host.say("What do you remember?", session="agent:main:later").requests[0].system


REFUSAL_SCENES = [refusal]  # in place of the others, on a release where no dream may write
