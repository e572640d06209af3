"""An owner's first days with the skill, in order, on one host. Each scene's docstring is its line in the report."""

import json
import shlex
import shutil
import subprocess
import time
from pathlib import Path

from gateway import wait_for
from parts import NIGHT, calls, dream, json_in

REPO = Path(__file__).resolve().parents[2]
FIRST_INDEX = "# Memory\n\n## Home\n- The orchard has nine quince trees.\n"
OBJECTIVE, NEXT_ACTION = "Rebuild the rain gauge", "Solder the tipping switch"
EVERY_MINUTE, NOT_SOON = "* * * * *", "0 3 29 2 *"
SCENES = []


def scene(function):
    SCENES.append(function)
    return function


def foundation(function):
    """A scene that the later ones cannot do without."""
    function.is_foundation = True
    return scene(function)


def configure(host, schedule):
    settings = {"schedule": schedule, "timezone": "Asia/Shanghai", "gate": {"minHours": 0}}
    (host.workspace / "dreaming-config.json").write_text(json.dumps(settings))


def run_steps(host, steps):
    for step in steps:
        for command in step["commands"]:
            host.shell(command)


def set_up(host):
    """Run whatever `--setup` prints, as printed, and return the steps' names."""
    steps = host.script("preflight", host.workspace, "--setup")["steps"]
    run_steps(host, steps)
    return [step["id"] for step in steps]


def stays_quiet(host):
    """Wait until the scheduler has run the trigger twice more, so that a turn woken by the first would show."""

    def checks():
        return host.job()["state"].get("triggerEvalCount", 0)

    before, goal = len(host.model.requests), checks() + 2
    wait_for("two runs of the trigger", lambda: checks() >= goal, seconds=200, pause=15)
    woken = host.model.requests[before:]
    assert not woken, f"the model was woken: {woken[0].said_by('user')}"


def night(host, fact):
    """Log a fact and leave the rest to the scheduler."""
    turn = host.model.expect(NIGHT, dream)
    host.log(f"- {fact}")
    turn.wait()
    assert fact in host.index(), host.index()
    return turn


def assert_checkpoint_arrives(request):
    assert OBJECTIVE in request.text and NEXT_ACTION in request.text, request.said_by("user")


def assert_installed(host):
    listed = next(skill for skill in host.ask("skills", "list")["skills"] if skill["name"] == "signal-dreaming")
    assert listed["eligible"], listed
    assert host.script("delta_state", "plan", host.workspace)["ok"]


@foundation
def install_folder(host):
    """installs from a folder, and is listed as eligible"""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=REPO, encoding="utf-8").split("\0"):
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
    assert ("INDEX_UNGUARDED" in str(refusal["warnings"])) != host.oldest, refusal
    # The agent writes the first index itself. From here on the host remembers its hash.
    turn = host.say("Start your memory.", calls(("write", {"path": "MEMORY.md", "content": FIRST_INDEX})))
    assert "signal-dreaming" in turn.requests[0].system
    assert host.index() == FIRST_INDEX


@foundation
def setup(host):
    """the printed set-up commands work as printed, and leave nothing to do"""
    configure(host, NOT_SOON)
    steps = set_up(host)
    assert steps == ["dreaming-off", *["triggers"] * host.oldest, "plugin", "restart", "job"], steps
    assert set_up(host) == []
    verdict = host.script("preflight", host.workspace, "--scheduled")
    assert verdict["writeAllowed"] and not verdict["warnings"], verdict


@foundation
def busy_night(host):
    """a busy night commits, from an isolated cron turn with two commands and one write"""
    configure(host, EVERY_MINUTE)
    assert set_up(host) == ["job"]
    turn = night(host, "The greenhouse pump was replaced, for 140 euros.")
    assert [tool for tool, _ in turn.calls] == ["read", "exec", "write", "exec"], turn.calls
    assert "cron" not in turn.requests[0].tools and "quince" not in turn.requests[0].system
    assert "quince" in host.index()


@scene
def idle_night(host):
    """an idle night makes no model request"""
    stays_quiet(host)


@scene
def broken_gate(host):
    """a failing trigger wakes the model, and says why"""
    turn = host.model.expect(NIGHT)
    (host.workspace / "dreaming-config.json").write_text('{"gate": {"minHours": "six"}}')
    try:
        assert "failed (CONFIG_INVALID)" in turn.wait().requests[0].text
    finally:
        configure(host, EVERY_MINUTE)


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
    host.openclaw("agent", "--agent", "main", "--message", "/new")
    assert "greenhouse pump was replaced" in host.say("What do you remember?").requests[0].system
    assert host.script("dream_audit", host.workspace, "--host")["host"]["trust"] == "trusted"


@scene
def checkpoint_new(host):
    """the objective and next action arrive after /new"""
    save = host.command("checkpoint", "save", host.workspace, "--objective", OBJECTIVE, "--next", NEXT_ACTION)
    assert json_in(host.say("Note where we are.", calls(("exec", {"command": save}))).results[0])["ok"]
    host.openclaw("agent", "--agent", "main", "--message", "/new")
    request = host.say("Where were we?").requests[0]
    assert "Note where we are." not in request.text
    assert_checkpoint_arrives(request)
    assert list(host.workspace.glob("logs/signal-dreaming/checkpoints/*-reset-*.md"))


@scene
def checkpoint_compaction(host):
    """... after a compaction"""
    host.script("checkpoint", "save", host.workspace, "--objective", OBJECTIVE, "--next", NEXT_ACTION, "--step", "Wire")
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
    host.stop()
    host.start()
    assert_checkpoint_arrives(host.say("Where were we?").requests[0])


@scene
def checkpoint_subagent(host):
    """... and in a subagent, whose end is noted"""
    child = host.model.expect("Count the quinces")
    host.say("Delegate something.", calls(("sessions_spawn", {"task": "Count the quinces"})))
    request = child.wait().requests[0]
    assert "[Subagent Context]" in request.text
    assert_checkpoint_arrives(request)
    state = host.workspace / "memory" / "CURRENT_STATE.md"
    wait_for("the note of the subagent's end", lambda: "ended (ok)" in state.read_text())


@scene
def recall(host):
    """a search raises a block's rank; no checkpoint reaches a cron turn"""
    searched, ignored = "The greenhouse thermostat is a Zephyr.", "The greenhouse door sticks in frost."
    host.log(f"- {ignored}", time.strftime("%Y-%m-%d", time.gmtime(time.time() - 2 * 86400)))
    host.log(f"- {searched}", time.strftime("%Y-%m-%d", time.gmtime(time.time() - 86400)))
    host.openclaw("memory", "index")
    searches = (("memory_search", {"query": query}) for query in ("Zephyr", "thermostat", "Zephyr thermostat"))
    assert all(searched in result for result in host.say("Look it up.", calls(*searches)).results)

    turn = host.model.expect(NIGHT, dream)
    host.openclaw("cron", "run", host.job()["id"], "--wait")
    lines = turn.wait(5).results[1].splitlines()
    marked = [any("recalled" in line for line in lines if fact in line) for fact in (searched, ignored)]
    assert marked == [True, False] and ignored in turn.results[1], turn.results[1]
    assert OBJECTIVE not in turn.requests[0].text


@scene
def security_audit(host):
    """`openclaw security audit --deep` finds nothing critical in the skill or the plugin"""
    findings = json_in(host.shell("openclaw security audit --deep --json", check=False))["findings"]
    assert findings, "the audit always has at least its summary to report"
    ours = [found for found in findings if "signal-dreaming" in json.dumps(found) and found["severity"] == "critical"]
    assert not ours, ours


@scene
def install_git(host):
    """installs from a local git URL, for all agents"""
    source = host.folder / "source"
    identity = "-c user.name=Ada -c user.email=ada@example.invalid"
    host.shell(f"cd {shlex.quote(str(source))} && git init -qb main && git add . && git {identity} commit -qm Skill")
    host.openclaw("skills", "install", f"git:{source.as_uri()}@main", "--global")
    host.openclaw("cron", "rm", host.job()["id"])
    shutil.rmtree(host.skill)
    host.skill = host.home / ".openclaw" / "skills" / "signal-dreaming"
    assert_installed(host)


@scene
def model_free(host):
    """the model-free job commits with no model request, then answers NO_REPLY"""
    options = host.script("preflight", host.workspace, "--setup")["alternatives"]
    run_steps(host, [option for option in options if option["id"] == "model-free-job"])
    job, before = host.job()["id"], len(host.model.requests)
    try:
        (host.workspace / ".autodream.json").write_text(
            '{"triggerThreshold": {"minHoursSinceLastRun": 0, "minNewFiles": 0}}'
        )
        host.log("- Decided to use drip irrigation in the orchard from now on.")
        host.openclaw("cron", "run", job, "--wait")
        kept = [host.index(), *(path.read_text() for path in host.workspace.glob("memory/[a-z]*.md"))]
        assert any("drip irrigation" in text for text in kept), kept
        assert "NO_REPLY" in host.openclaw("cron", "run", job, "--wait")
        assert len(host.model.requests) == before
    finally:
        host.openclaw("cron", "rm", job)


@scene
def allowlist(host):
    """in allowlist mode the git install commits a busy night, and is quiet on an idle one"""
    host.openclaw("config", "set", "tools.exec.mode", "allowlist")
    host.stop()
    host.start()
    configure(host, EVERY_MINUTE)
    try:
        assert set_up(host) == ["allowlist", "job"]
        turn = night(host, "The greenhouse vent now opens at 24 degrees.")
        assert "check for new work failed" not in turn.requests[0].text
        stays_quiet(host)
    finally:
        host.openclaw("cron", "disable", host.job()["id"])


@scene
def distrust(host):
    """without the plugin, a direct edit drops the index on 2026.9 only, and `dream_audit.py --host` says so"""
    host.openclaw("plugins", "disable", "signal-dreaming")
    host.stop()
    host.start()
    edit = ("edit", {"path": "MEMORY.md", "edits": [{"oldText": "nine quince", "newText": "ten quince"}]})
    host.say("Correct your memory.", calls(edit))
    assert "ten quince" in host.index()
    host.openclaw("agent", "--agent", "main", "--message", "/new")
    assert ("quince" in host.say("What do you remember?").requests[0].system) == host.oldest
    report = host.script("dream_audit", host.workspace, "--host")["host"]
    assert report["trust"] == ("trusted" if host.oldest else "untrusted"), report
