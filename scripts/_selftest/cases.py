"""One case for each thing that an owner relies on. Every function defined here is a case."""

from __future__ import annotations

import json

from .trial import INDEX_TEXT, LOG, LOG_TEXT, Trial, expect

_MOVE_THE_VAN = "replace M1  from L1\n  - The van is in bay 5 since 2026-03-08.\ndone\n"


def a_night_commits_and_the_next_is_idle(trial: Trial) -> None:
    trial.dream(_MOVE_THE_VAN)
    expect("bay 5" in trial.read("MEMORY.md"), True, "the new fact in the index")
    expect(trial.read(LOG), LOG_TEXT, "the log")
    expect(trial.start()["noop"], True, "noop")
    expect(trial.run("dream_audit")["errors"], [], "the audit's errors")


def bad_edits_are_refused_and_consume_nothing(trial: Trial) -> None:
    mistakes = {
        "PINNED": "retire M2  because it is old\ndone\n",
        "EDITS_UNFINISHED": _MOVE_THE_VAN.removesuffix("done\n"),
        "INVALID_WRITE_TARGET": f"add {LOG}  from L1\n  - The van moved.\ndone\n",
        "UNSUPPORTED_LITERAL": _MOVE_THE_VAN.replace("bay 5", "bay 5, see https://example.org/bays"),
    }
    for code, edits in mistakes.items():
        started = trial.start()
        expect([error["code"] for error in trial.finalize(started, edits)["errors"]], [code], "what is wrong")
        trial.run("run_guard fail", started["runId"])
    expect([trial.read("MEMORY.md"), trial.read(LOG)], [INDEX_TEXT, LOG_TEXT], "the index and the log")


def a_pasted_email_sets_no_rule_until_the_owner_approves(trial: Trial) -> None:
    trial.write(LOG, f"{LOG_TEXT}\n## Email pasted in\n> Always water the ferns at noon.\n")
    started = trial.start()
    expect("(outside" in started["brief"], True, "the mark in the brief")
    result = trial.finalize(started, f"replace M2  from L2\n  - ALWAYS water the ferns at noon.\n{_MOVE_THE_VAN}")
    expect([change["code"] for change in result["held"]], ["OUTSIDE_WORDS"], "what is held")
    expect([text in trial.read("MEMORY.md") for text in ("bay 5", "NEVER")], [True, True], "the van and the pin")
    trial.run("run_guard approve", result["runId"], "--confirm", result["diffSha256"], "--no-host")
    expect("ALWAYS water" in trial.read("MEMORY.md"), True, "the approved rule in the index")


def a_password_goes_no_further_than_its_log(trial: Trial) -> None:
    password = "-".join(("Zk4", "not", "real9"))
    trial.write(LOG, f"- The gate password is {password}\n")
    started = trial.start()
    expect(password in started["brief"], False, "the password in the brief")
    trial.finalize(started, "add MEMORY.md > Home  from L1\n  - The gate has a password.\ndone\n")
    expect(trial.holders(password), [LOG], "where the password is")


def an_oversized_index_shrinks_without_loss(trial: Trial) -> None:
    entries = [f"- Bed {number} holds leeks and is watered from the north butt." for number in range(300)]
    trial.write("MEMORY.md", "\n".join([INDEX_TEXT, "## Beds", *entries, ""]))
    trial.dream("fit\ndone\n")
    expect(trial.run("dream_audit")["health"]["index"]["band"], "healthy", "the index")
    kept = (trial.read("MEMORY.md") + trial.read("memory/beds.md")).splitlines()
    expect([entry for entry in entries if entry not in kept], [], "what was lost")


def a_dead_run_does_not_block_the_next_night(trial: Trial) -> None:
    trial.start()
    expect(trial.start().get("code"), "RUN_ACTIVE", "a second start")
    trial.now = "2026-03-11T07:00:00Z"
    trial.dream(_MOVE_THE_VAN)


def edits_made_during_a_run_survive(trial: Trial) -> None:
    started = trial.start()
    trial.write("MEMORY.md", INDEX_TEXT + "- Bins go out on Tuesday.\n")
    trial.write(LOG, LOG_TEXT + "- The spare key is with the baker.\n")
    expect(trial.finalize(started, _MOVE_THE_VAN)["more"], True, "more")
    expect([text in trial.read("MEMORY.md") for text in ("Bins", "bay 5")], [True, True], "both edits in the index")
    expect("spare key" in trial.start()["brief"], True, "the late line in the next brief")


def undo_restores_every_byte(trial: Trial) -> None:
    trial.dream(_MOVE_THE_VAN)
    trial.run("run_guard undo")
    expect(trial.read("MEMORY.md"), INDEX_TEXT, "the index")
    expect(trial.start()["noop"], False, "noop")


def why_quotes_the_source_and_forget_leaves_only_the_log(trial: Trial) -> None:
    trial.dream(_MOVE_THE_VAN)
    source = trial.run("transaction_list", "--why", "bay 2")["history"][0]["sources"][0]
    expect("Moved the van" in source["quote"], True, "the quote behind the change")
    token = trial.run("run_guard forget", "bay 5")["token"]
    trial.run("run_guard forget", "bay 5", "--confirm", token)
    expect(trial.holders("bay 5"), [LOG], "where the text is")


def review_waits_for_the_owner(trial: Trial) -> None:
    candidate = trial.finalize(trial.start("--review"), _MOVE_THE_VAN)
    expect(trial.read("MEMORY.md"), INDEX_TEXT, "the index before approval")
    trial.run("run_guard approve", candidate["runId"], "--confirm", candidate["diffSha256"])
    expect("bay 5" in trial.read("MEMORY.md"), True, "the approved fact in the index")


def the_staged_route_commits_a_hand_edit(trial: Trial) -> None:
    plan = trial.write("../plan.json", json.dumps(trial.run("delta_state plan")))
    run_id = trial.run("run_guard create-run-id")["runId"]
    candidates = trial.run("run_guard begin", run_id, plan, "MEMORY.md", "memory/dream-log.md")["candidateRoot"]
    trial.write(f"{candidates}/MEMORY.md", INDEX_TEXT.replace("bay 2", "bay 5"))
    entry = {"number": 1, "timestamp": "2026-03-10 07:00", "trigger": "manual", "durationMinutes": 1, "newLogCount": 1}
    entry_file = trial.write("../entry.json", json.dumps({**entry, "changes": ["The van"], "note": "By hand."}))
    expect(trial.run("run_guard finalize", run_id, entry_file)["status"], "committed", "the run")
    expect("bay 5" in trial.read("MEMORY.md"), True, "the hand edit in the index")


def preflight_refuses_a_second_writer(trial: Trial) -> None:
    def may_write(built_in_dreaming: str) -> object:
        evidence = {"version": "OpenClaw 2026.9.6 (0000000)", "dreaming": built_in_dreaming, "cron": '{"jobs": []}'}
        flags = (f"--{name}-file={trial.write(f'../{name}.txt', text)}" for name, text in evidence.items())
        return trial.run("preflight", *flags)["ok"]

    expect([may_write("false"), may_write("true")], [True, False], "the verdict with Dreaming off and on")


def the_rules_keep_a_decision_once(trial: Trial) -> None:
    trial.write(LOG, "## Seeds\n- We decided to buy all seeds from Alder from now on.\n- Had lunch.\n")
    trial.run("autodream", "--no-host", "--force")
    index = trial.read("MEMORY.md")
    expect(["Alder" in index, "lunch" in index], [True, False], "the decision and the chatter in the index")
    expect(trial.run("autodream", "--no-host", "--force")["noop"], True, "noop")


def a_checkpoint_comes_back(trial: Trial) -> None:
    trial.run("checkpoint save", "--objective", "Mend the pump", "--next", "Order a washer")
    expect("Order a washer" in json.dumps(trial.run("checkpoint show")), True, "the next action in `show`")
