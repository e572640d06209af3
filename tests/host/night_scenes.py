"""What a night costs, and what searches return afterwards."""

import itertools
import random
import shutil
import time

from model_scenes import refusing
from owner import configure, dream_now, run_job, set_up
from parts import calls

from support.scripted_reader import is_for_reader

_LOGS = itertools.count()


def side_log(host, text):
    path = host.workspace / "memory" / time.strftime(f"%Y-%m-%d-side{next(_LOGS)}.md", time.gmtime())
    path.write_text(text, encoding="utf-8")
    return path


def next_prompt(host):
    host.new_session()
    return host.say("What do you remember?").requests[0].system


def marked_hit(host):
    """a search hit whose fact was replaced reaches the model with the current entry; on 2026.7, unmarked"""
    side_log(host, "- The greenhouse fan runs at 900 rpm.\n")
    dream_now(host)
    side_log(host, "- The fan now runs at 1400 rpm.\n")
    run = host.script("run_guard", "start", host.workspace, "--no-host")
    entry = next(line for line in run["brief"].splitlines() if "900 rpm" in line).split("]")[0][1:]
    with open(run["editsFile"], "w") as file:
        file.write(f"replace {entry}  from L1\n  - The greenhouse fan runs at 1400 rpm.\ndone\n")
    assert host.script("run_guard", "finalize", host.workspace, run["runId"])["status"] == "committed"
    host.openclaw("memory", "index")
    [result] = host.say("Look it up.", calls(("memory_search", {"query": "fan 900 rpm"}))).results
    is_marked = '"current": "- The greenhouse fan runs at 1400 rpm."' in result and "MEMORY.md#L" in result
    assert "900 rpm" in result and is_marked != host.is_2026_7, result


def prose(rng, size):
    """Bullets of made-up words, some common and some rare."""
    text = ""
    while len(text) < size:
        numbers = (int(rng.paretovariate(0.3)) % 4096 for _ in range(rng.randint(8, 16)))
        words = ("".join("bdfgklmnprstvzch"[n >> at & 15] + "aeo"[at // 4] for at in (0, 4, 8)) for n in numbers)
        text += f"- {' '.join(words)}.\n"
    return text


def one_night(host, rng, run):
    """The writer's requests and bytes, and the reader's."""
    fact = f"The greenhouse bench is {rng.randint(100, 999)} cm long."
    side_log(host, f"- {fact}\n{prose(rng, 3000)}")
    before = len(host.model.requests)
    run(host)
    assert fact in host.index(), host.index()
    reader = [request.bytes for request in host.model.requests[before:] if is_for_reader(request.text)]
    writer = [request.bytes for request in host.model.requests[before:] if not is_for_reader(request.text)]
    return len(writer), sum(writer), len(reader), sum(reader)


def cost(host):
    """a 3 KB log beside 100 KB or 1 MB of memory costs at most 3 requests and 90 KB by agent, 1 and 21 KB directly"""
    rng, bulk, index = random.Random(1), host.workspace / "memory/bulk", host.index()
    (host.workspace / "MEMORY.md").write_text(f"{index}\n## Filler\n{prose(rng, 2000 - len(index))}")
    over = []
    for job, run, most_requests, most_bytes in (
        ("direct-job", run_job, 1, 21_100),
        ("gated-job", dream_now, 3, 90_000),
    ):
        set_up(host, job)
        for topics in (30, 300):
            bulk.mkdir()
            for number in range(topics):
                text = prose(random.Random(number + 2), 3300)
                (bulk / f"topic-{number}.md").write_text(f"# Topic {number}\n\n{text}")
            try:
                requests, sent, readings, read = one_night(host, rng, run)
            finally:
                shutil.rmtree(bulk)
            line = f"{job}, {topics} topics: {requests} requests, {sent:,} bytes; the reader {readings}, {read:,} bytes"
            print(f"    {line}", flush=True)
            if requests > most_requests or sent > most_bytes:
                over.append(line)
    assert not over, over


def command_jobs(host):
    """the direct job's failures are reported; the model-free job commits with no request, then answers NO_REPLY"""
    configure(host, triggerThreshold={"minHoursSinceLastRun": 0, "minNewFiles": 1})
    set_up(host, "direct-job")
    try:
        host.log("- Decided to use drip irrigation in the orchard from now on.")
        host.model.without_tools = refusing(401, "Incorrect API key provided")
        assert "MODEL_FAILED" in run_job(host)
        report = host.script("preflight", host.workspace, "--setup")
        assert [warning["code"] for warning in report["warnings"]] == ["MODEL_FAILED", "JOB_FAILING"], report
        set_up(host, "model-free-job")
        before = len(host.model.requests)
        assert "NO_REPLY" not in run_job(host) and "drip irrigation" in host.index()
        assert "NO_REPLY" in run_job(host) and len(host.model.requests) == before
    finally:
        set_up(host, "gated-job")
    assert "trigger" in host.job()


SCENES = [marked_hit, cost, command_jobs]
