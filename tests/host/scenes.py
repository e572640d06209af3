"""An owner's first days with the skill, in order, on one host. Each scene's docstring is its line in the report."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import night_scenes
from gateway import wait_for
from owner import NOT_SOON, OFTEN, choose, configure, dream_now, night, set_up, stays_quiet
from parts import NIGHT, calls, json_in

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


def assert_installed(host):
    listed = next(skill for skill in host.ask("skills", "list")["skills"] if skill["name"] == "signal-dreaming")
    assert listed["eligible"] and listed["modelVisible"], listed
    assert host.script("delta_state", "plan", host.workspace)["ok"]


def drop_executable_bits(host):
    for script in host.skill.glob("scripts/*.py"):
        script.chmod(0o644)


def spawn(task):
    return "sessions_spawn", {"task": task}


@foundation
def install_folder(host):
    """installs from a folder, and is listed as eligible"""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=REPO, encoding="utf-8", timeout=3600).split("\0"):
        if (REPO / name).is_file():
            (host.folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPO / name, host.folder / "source" / name)
    host.openclaw("skills", "install", host.folder / "source")
    assert_installed(host)


@foundation
def before_setup(host):
    """preflight refuses a host that is down, then one whose own Dreaming is on"""
    assert "gateway is not reachable" in host.script("preflight", host.workspace)["message"]
    host.start()
    refusal = host.script("preflight", host.workspace)
    assert refusal["code"] == "NATIVE_DREAMING_ENABLED", refusal
    assert ("INDEX_UNGUARDED" in str(refusal["warnings"])) != host.keeps_no_record, refusal
    # The agent writes the first index itself. From here on the host remembers its hash.
    turn = host.say("Start your memory.", calls(("write", {"path": "MEMORY.md", "content": FIRST_INDEX})))
    assert "signal-dreaming" in turn.requests[0].system
    assert host.index() == FIRST_INDEX


@foundation
def setup(host):
    """the printed set-up commands work as printed, and leave nothing to do"""
    configure(host, NOT_SOON)
    steps = set_up(host)
    assert steps == ["dreaming-off", *["triggers"] * host.is_2026_7, "plugin", "restart", "job"], steps
    assert set_up(host) == []
    verdict = host.script("preflight", host.workspace, "--scheduled")
    assert verdict["writeAllowed"] and not verdict["warnings"], verdict


@foundation
def busy_night(host):
    """a busy night commits, from an isolated cron turn with two commands and one write"""
    configure(host, OFTEN)
    assert set_up(host) == ["job"]
    turn = night(host, "The greenhouse pump was replaced, for 140 euros.")
    assert [tool for tool, _ in turn.calls] == ["read", "read", "exec", "write", "exec"], turn.calls
    assert "cron" not in turn.requests[0].tools and "quince" not in turn.requests[0].system
    assert "quince" in host.index()


@scene
def doctor(host):
    """`openclaw doctor` accepts the job; where it faults the trigger of 2026.7, set-up replaces that"""

    def complains():
        report = host.shell("openclaw doctor --non-interactive 2>&1", check=False)
        return bool(re.search(r"(?i)legacy[^.]{0,80}trigger|trigger[^.]{0,80}legacy", report))

    assert not complains()
    if not host.is_2026_7:
        old = host.folder / "old-trigger.js"
        either = 'typeof exec === "function" ? await exec(args) : (await tools.call("exec", args)).result.details'
        old.write_text((host.skill / "scripts/cron-trigger.js").read_text().replace("await exec(args)", either))
        host.openclaw("cron", "edit", host.job()["id"], "--trigger-script", old)
        assert complains()
        assert set_up(host) == ["job"]
        assert "tools" not in host.job()["trigger"]["script"]


@scene
def outdated_plugin(host):
    """set-up notices that the skill has a newer plugin than the host, and installs it"""
    for copy in (host.skill, host.folder / "source"):  # a later scene installs from the source again
        with open(copy / "scripts/openclaw-plugin/index.js", "a") as file:
            file.write("// A later release.\n")
    assert set_up(host) == ["plugin", "restart"]
    assert set_up(host) == []


@scene
def idle_night(host):
    """an idle night makes no model request, even where the scripts lost their executable bit"""
    drop_executable_bits(host)
    stays_quiet(host)


@scene
def broken_gate(host):
    """a failing trigger wakes the model, and says why"""
    turn = host.model.expect(NIGHT)
    (host.workspace / "dreaming-config.json").write_text('{"gate": {"minHours": "six"}}')
    try:
        assert "failed (CONFIG_INVALID)" in turn.wait().requests[0].text
    finally:
        configure(host, OFTEN)


@foundation
def reschedule(host):
    """a new schedule in the settings updates the same job"""
    before = host.job()["id"]
    configure(host, NOT_SOON)
    assert set_up(host) == ["job"]
    job = host.job()
    assert (job["id"], job["schedule"]["expr"]) == (before, NOT_SOON), job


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
    host.new_session()
    assert "greenhouse pump was replaced" in host.say("What do you remember?").requests[0].system
    assert host.script("dream_audit", host.workspace, "--host")["host"]["trust"] == "trusted"


@scene
def checkpoint_new(host):
    """the objective and next action arrive after /new"""
    save = host.command("checkpoint", "save", host.workspace, "--objective", OBJECTIVE, "--next", NEXT_ACTION)
    assert json_in(host.say("Note where we are.", calls(("exec", {"command": save}))).results[0])["ok"]
    host.new_session()
    request = host.say("Where were we?").requests[0]
    assert "Note where we are." not in request.text
    assert_checkpoint_arrives(request)
    assert list(host.workspace.glob("logs/signal-dreaming/checkpoints/*-reset-*.md"))


@scene
def checkpoint_compaction(host):
    """... after a compaction"""
    save_checkpoint(host, "--step", "Wire")
    for topic in ("marmalade", "weather"):
        host.say(f"Let us talk of {topic}. " * 150)
    assert host.ask("sessions", "compact", "agent:main:main")["compacted"]
    request = host.say("Where were we?").requests[0]
    assert "Pending user asks" in request.text and "Let us talk of marmalade. " * 100 not in request.text
    assert_checkpoint_arrives(request)
    assert list(host.workspace.glob("logs/signal-dreaming/checkpoints/*-compaction-*.md"))


@scene
def checkpoint_restart(host):
    """... after a gateway restart"""
    save_checkpoint(host)
    host.restart()
    assert_checkpoint_arrives(host.say("Where were we?").requests[0])


@scene
def checkpoint_subagent(host):
    """... and in a subagent, whose end is noted"""
    save_checkpoint(host)
    child = host.model.expect("Count the quinces")
    host.say("Delegate something.", calls(spawn("Count the quinces")))
    request = child.wait().requests[0]
    assert "[Subagent Context]" in request.text
    assert_checkpoint_arrives(request)
    state = host.workspace / "memory" / "CURRENT_STATE.md"
    wait_for("the note of the subagent's end", lambda: "ended (ok)" in state.read_text())


@scene
def checkpoint_withheld(host):
    """no checkpoint reaches a cron turn, a group chat, or a subagent of either"""
    save_checkpoint(host)
    assert_checkpoint_arrives(host.say("Where were we?", session="agent:main:telegram:direct:7").requests[0])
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


@scene
def recall(host):
    """a searched block overtakes older ones in a full brief, and each search is logged once"""
    searched, ignored = "The greenhouse thermostat is a Zephyr.", "The greenhouse door sticks in frost."
    configure(host, NOT_SOON, brief={"maxBytes": 6000})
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
        configure(host, NOT_SOON)


SCENES += night_scenes.SCENES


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
def install_git(host):
    """installs from a local git URL; set-up points the job at the new folder, and a dream commits"""
    source = host.folder / "source"
    identity = "-c user.name=Ada -c user.email=ada@example.invalid"
    host.shell(f"cd {shlex.quote(str(source))} && git init -qb main && git add . && git {identity} commit -qm Skill")
    host.openclaw("skills", "install", f"git:{source.as_uri()}@main", "--global")
    shutil.rmtree(host.skill)
    host.skill = host.home / ".openclaw" / "skills" / "signal-dreaming"
    assert_installed(host)
    assert set_up(host) == ["job"]
    host.log("- The greenhouse roof was washed.")
    dream_now(host)
    assert "roof was washed" in host.index()


@scene
def model_free(host):
    """the model-free job replaces the other, commits with no model request, then answers NO_REPLY"""
    configure(host, NOT_SOON, triggerThreshold={"minHoursSinceLastRun": 0, "minNewFiles": 1})
    choose(host, "model-free-job")
    try:
        job, before = host.job(), len(host.model.requests)
        assert job["payload"]["kind"] == "command" and "trigger" not in job, job
        host.log("- Decided to use drip irrigation in the orchard from now on.")
        record = host.openclaw("cron", "run", job["id"], "--wait")
        assert "drip irrigation" in host.index() and "NO_REPLY" not in record, record
        assert "NO_REPLY" in host.openclaw("cron", "run", job["id"], "--wait")
        assert len(host.model.requests) == before
    finally:
        choose(host, "gated-job")
    job = host.job()
    assert job["payload"]["kind"] == "agentTurn" and "trigger" in job, job


@scene
def allowlist(host):
    """in allowlist mode a busy night commits, and an idle one is quiet"""
    host.openclaw("config", "set", "tools.exec.mode", "allowlist")
    host.restart()
    drop_executable_bits(host)
    configure(host, OFTEN)
    try:
        assert set_up(host) == ["allowlist", "job"]
        assert set_up(host) == []
        turn = night(host, "The greenhouse vent now opens at 24 degrees.")
        assert "check for new work failed" not in turn.requests[0].text
        stays_quiet(host)
    finally:
        host.openclaw("cron", "disable", host.job()["id"])


@scene
def distrust(host):
    """without the plugin, a direct edit drops the index from 2026.8 on, and `dream_audit.py --host` says so"""
    host.openclaw("plugins", "disable", "signal-dreaming")
    host.restart()
    edit = ("edit", {"path": "MEMORY.md", "edits": [{"oldText": "nine quince", "newText": "ten quince"}]})
    host.say("Correct your memory.", calls(edit))
    assert "ten quince" in host.index()
    host.new_session()
    assert ("quince" in host.say("What do you remember?").requests[0].system) == host.keeps_no_record
    report = host.script("dream_audit", host.workspace, "--host")["host"]
    assert report["trust"] == ("trusted" if host.keeps_no_record else "untrusted"), report


def refusal(host):
    """every route refuses to dream and names the release to upgrade to, and the index is still in the prompt"""
    # On this line, only a local turn is the owner's, and any other's write is untrusted from the start.
    host.say("Start your memory.", calls(("write", {"path": "MEMORY.md", "content": FIRST_INDEX})), local=True)
    host.start()
    host.log("- Decided to use drip irrigation in the greenhouse from now on.")
    answers = [
        host.script("run_guard", "start", host.workspace),
        host.script("autodream", host.workspace, "--force"),
        host.script("dream_audit", host.workspace, "--host"),
    ]
    assert all(each["code"] == "OPENCLAW_DROPS_INDEX" and "2026.8.1" in each["next"] for each in answers), answers
    assert host.index() == FIRST_INDEX
    assert "nine quince" in host.say("What do you remember?", session="agent:main:later").requests[0].system


def setup_asks_for_upgrade(host):
    """set-up puts the upgrade first, and its other commands work as printed"""
    configure(host, NOT_SOON)
    assert set_up(host) == ["upgrade", "dreaming-off", "triggers", "plugin", "restart", "job"]


# In place of the others, on a release where no dream may write.
REFUSAL_SCENES = [install_folder, refusal, setup_asks_for_upgrade]
