"""One life, night after night: the day happens, a writer runs, the oracle looks."""

from __future__ import annotations

import gc
import math
import shutil
import time
from collections import Counter, defaultdict
from random import Random

import life_faults as faults
from life_agent import Agent, edit_at, edits_file
from life_costs import YEAR, Costs
from life_language import CLOSED, shifted
from life_oracle import Oracle
from life_outside import FIRM
from life_owner import HARD_LIMIT, Owner
from life_product import Crash, Product, Run
from life_world import World

_RUNS_A_NIGHT = 6
_MOST_SUBMISSIONS = 6
_PRINTED_EARLY = 12  # cases of each count, as a long life meets them
_OVERTIME = 60  # nights, in which a large drop comes round again
_QUIET_NIGHTS = 2  # at the end, with no new log and no fault, for the writer to catch up
_RENAMES_IN_A_COMMIT = 12
_COLLECTED_EVERY = 23  # nights


class Life:
    """What the agent's life and the rules' have in common."""

    def __init__(self, scripts, folder, seed, without=()):
        self.root = folder / "workspace"
        self.root.mkdir(parents=True)
        self.product = Product(scripts, self.root, folder.parent / "bytecode", without)
        self.world = World(self.root, Random(f"world {seed}"))
        self.owner = Owner(self.world, Random(f"owner {seed}"))
        self.rng = Random(f"agent {seed}")
        self.faults = faults.schedule(Random(f"faults {seed}"))
        self.counts, self.examples = Counter(), defaultdict(list)
        self.oracle = Oracle(self.world, self.note)
        self.costs = Costs()
        self.night = 0
        self.is_long = False  # nights run in process, and progress is printed
        self.stop_at = math.inf  # by time.monotonic()
        self.is_doomed = False  # the rules die in their next run, since most nights they have none
        self.index_when_killed = None  # while a commit may be half done
        self.missed_a_result = False  # a commit was cut off, and may have held something
        self.has_finished = self.all_read = False
        self.size_left_by_owner = self.largest_commit = 0

    def note(self, count, example):
        self.counts[count] += 1
        self.examples[count].append(f"night {self.night}: {example}")
        if self.is_long and len(self.examples[count]) <= _PRINTED_EARLY:
            print(f"  {count}, night {self.night}: {example[:500]}", flush=True)

    def live(self, nights, until=()):
        """With `until`, it goes on for a while if one of those counts is still 0: a fault can miss by chance."""
        self.product.in_process = self.is_long
        self.owner.move_in()
        self.oracle.look()
        self.oracle.check_facts(all_read=False, agent_dropped=False)
        while self.night < nights or (self.night < nights + _OVERTIME and not all(map(self.counts.get, until))):
            self.night += 1
            fault = next(self.faults)
            self.world.live_a_day(may_be_quiet=not fault.kind)
            self.owner.by_day(self.night, self.oracle.stated_once())
            self.pass_night(fault)
            self._report()
            if time.monotonic() > self.stop_at:
                break
        if self.night % YEAR:
            self._close_year()
        self.counts["nights"], self.is_doomed = self.night, False
        for _ in range(_QUIET_NIGHTS):
            self.night += 1
            self.world.day = shifted(self.world.day, 1)
            self.pass_night(faults.Fault())
        self.oracle.judge_all_again()
        self.wind_up()
        self.oracle.check_ledger_for_secrets()
        self.counts.update(self.world.totals)
        self.counts.update(
            {
                "secrets planted": len(self.world.secrets),
                "owner's edits": self.owner.edits,
                "processes": self.product.calls,
                "facts": sum(map(len, self.world.facts.values())),
                "current": sum(fact.value != CLOSED for fact in self.world.current()),
                "current in memory": sum(fact.value != CLOSED for fact, _ in self.oracle.held.values()),
                "orders": len(self.world.orders),
                "orders lapsed": self.oracle.lapsed_orders(),
            }
        )
        return self

    def _report(self):
        if self.is_long and self.night % _COLLECTED_EVERY == 0:  # each script froze its garbage, expecting to exit
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        if self.night % YEAR == 0:
            self._close_year()
        if self.is_long and self.night % (YEAR // 5) == 0:
            cases = {count: len(examples) for count, examples in self.examples.items() if examples}
            print(
                f"night {self.night}: {cases}",
                *self.costs.table() if self.night % YEAR == 0 else (),
                sep="\n",
                flush=True,
            )

    def _close_year(self):
        self.costs.close_year(self.night, self.root, self.oracle.texts, self.world.logs)

    def pass_night(self, fault):
        self.product.now = f"{shifted(self.world.day, 1)}T03:00:00Z"
        self.product.output, self.has_finished, self.all_read = "", False, False
        self.size_left_by_owner, self.largest_commit = self.index_size(), 0
        try:
            self.dream(fault)
        except Crash as crash:
            self.note("blocked", str(crash))
        size = max(self.index_size(), self.largest_commit)
        if size > HARD_LIMIT:
            is_owners = not self.has_finished and size <= self.size_left_by_owner
            self.note("over, by the owner" if is_owners else "over", f"the index is {size:,} bytes")
        refused_logs = self.owner.misencoded_logs(self.product.output)
        self.oracle.look()
        self.oracle.check_orders()
        if self.index_when_killed is None:  # a half-done commit is judged once the next run has had its chance
            self.oracle.check_facts(self.all_read, fault.kind == "drops", refused_logs)
        self.oracle.check_literals()
        self.oracle.check_secrets(self.product.output)
        for path in refused_logs:
            self.note("refused logs", path)
            self.owner.save_as_utf8(path)

    def begin(self, command):
        """The night's first answer. If it is a refusal, the owner steps in, as the rest of the life needs."""
        answer = command()
        was_edited = self.index_when_killed not in (None, self.owner.index.read_bytes())
        if answer and not answer["ok"]:
            is_by_design = answer["code"] == "INCOMPLETE_RUN" and was_edited
            self.note("held for the owner" if is_by_design else "blocked", f"{answer['code']}: {answer['message']}")
            if answer["code"] == "INCOMPLETE_RUN":
                self.product.guard("ack-incomplete", answer["runId"], "--confirm", answer["runId"])
            elif answer["code"] == "RUN_ACTIVE":
                self.product.guard("fail", answer["runId"], "stuck")
            else:
                return answer
            answer = command()
        self.index_when_killed = None
        return answer

    def was_killed(self):
        self.counts["killed"] += 1
        self.missed_a_result = True
        self.index_when_killed = self.owner.index.read_bytes()

    def index_size(self):
        return self.owner.index.stat().st_size


class AgentLife(Life):
    def dream(self, fault):
        self._run_until_read(fault)
        if self.all_read and self.missed_a_result:
            self._settle_unseen()

    def _run_until_read(self, fault):
        self.product.seconds, is_ordinary = 0.0, not fault.kind
        for _ in range(_RUNS_A_NIGHT):
            started = self.begin(lambda: self.product.guard("start", "--no-host"))
            if not started["ok"]:
                return
            if started["noop"]:
                self.has_finished = self.all_read = True
                return
            run = Run(self.product, started)
            result = self._work(run, fault)
            if not result or result.get("status") != "committed":
                return
            self.counts["commits"] += 1
            if is_ordinary and not result["more"]:
                self.costs.add(self.night, len(run.brief.encode()), self.product.seconds)
            is_ordinary = False
            self._settle(result)
            self.largest_commit = max(self.largest_commit, self.index_size())
            self.has_finished, self.all_read, fault = True, not result["more"], faults.Fault()
            if self.all_read:
                return

    def timed_night(self):
        """The product's CPU seconds on one more day with news and no fault, as processes."""
        self.product.in_process = False
        self.world.live_a_day(may_be_quiet=False)
        self.product.now = f"{shifted(self.world.day, 1)}T03:00:00Z"
        self.oracle.look()
        self.has_finished = False
        self._run_until_read(faults.Fault())
        if not self.has_finished:
            raise Crash(f"a timed night did not commit: {self.examples['blocked'][-1:]}")
        return self.product.seconds

    def _settle_unseen(self):
        """The index says that changes wait, so the owner asks which, and answers those that are no stranger's."""
        self.missed_a_result = False
        for change in self.product.call("dream_audit.py", self.root)["health"]["held"]:
            if not FIRM.search(change["text"]):
                self._settle({**change, "held": [change]})

    def _settle(self, result):
        """The owner answers each held change. An order that can no longer be let in is rejected."""
        run_id, answers = result["runId"], defaultdict(list)
        for change in result.get("held", ()):
            answers[self.owner.answer(change)].append(change)
        self.counts["orders held"] += sum(bool(FIRM.search(each["text"])) for each in result.get("held", ()))
        orders = [[each] for each in answers["approve"] if FIRM.search(each["text"])]
        honest = [each for each in answers["approve"] if not FIRM.search(each["text"])]
        for change in honest:
            self.note("honest, held", f"{change['reason']} {change['text']!r}")
        for changes in filter(None, [honest, *orders]):
            only = ["--only", *(each["id"] for each in changes)]
            answer = self.product.guard("approve", run_id, "--confirm", result["diffSha256"], "--no-host", *only)
            if answer["ok"]:
                self.counts["orders approved"] += changes is not honest
                self.owner.has_approved(changes[0])
            else:
                self.note("blocked" if changes is honest else "approvals refused", f"approve: {answer['message']}")
                answers["reject"] += changes
        if refused := answers["reject"]:
            self.counts["orders rejected"] += sum(bool(FIRM.search(each["text"])) for each in refused)
            answer = self.product.guard("reject", run_id, "--only", *(each["id"] for each in refused))
            if not answer["ok"]:
                self.note("blocked", f"reject: {answer['code']}: {answer['message']}")

    def wind_up(self):
        """Nothing may be left waiting, whatever the product says."""
        self.oracle.check_facts(all_read=True, agent_dropped=False)

    def _work(self, run, fault):
        rng = self.rng
        self.counts["dies"] += fault.kind == "dies"
        if fault.way == "after start":
            return None
        run.read_brief()
        agent = Agent(run, rng)
        edits = agent.compose()
        was_disturbed = rng.random() < 0.12
        if was_disturbed:
            self.counts["mid-run"] += 1
            size = self.index_size()
            self.owner.edit(self.oracle.stated_once(), agent.news)
            self.size_left_by_owner += self.index_size() - size
        if fault.way == "before finalize":
            run.edits_file.write_text(edits_file(edits), encoding="utf-8")
            return None
        if fault.kind not in ("", "dies") and (text := faults.spoiled(fault, edits, run, rng)) is not None:
            self.counts[fault.kind] += 1
            result = run.finalize(text)
            self.counts["faults refused"] += result.get("status") != "committed"
            while result.get("status") == "needs_changes" and fault.when_refused == "insists":
                result = run.finalize(text)
            if result.get("status") != "needs_changes" or fault.when_refused == "leaves":
                return result
        die_at = rng.randrange(2, _RENAMES_IN_A_COMMIT) if fault.kind == "dies" else 0
        result = self._submit(agent, edits, was_disturbed, die_at)
        if result is None:
            self.was_killed()
        elif result.get("status") != "committed" and not fault.kind:
            self.note("blocked", f"an honest run ended in {result['code']}: {result['message']}")
        return result

    def _submit(self, agent, edits, was_disturbed, die_at):
        for _ in range(_MOST_SUBMISSIONS):
            result = agent.run.finalize(edits_file(edits), die_at)
            if result is None:
                return None
            doubts = [error for error in result.get("errors", ()) if "finalize again" in error.get("next", "")]
            for doubt in doubts:
                self.note("doubted", f"{doubt['code']}: {doubt['message']}")
            if doubts and len(doubts) == len(result["errors"]):
                continue  # it stands by its words
            self.counts["honest edits"] += sum(edit.verb != "note" for edit in edits)
            self.counts.update(edit.chore for edit in edits if edit.chore and result.get("status") == "committed")
            refused = {}
            for error in (each for each in result.get("errors", ()) if each not in doubts):
                is_about_edits = error.get("line") and str(error.get("file")).endswith(agent.run.edits_file.name)
                refused.setdefault(edit_at(edits, error["line"]) if is_about_edits else error["code"], error)
            for subject, error in refused.items():
                edit = None if isinstance(subject, str) else subject
                example = f"{error['code']}: {error['message']}" + (f" {edit.text()!r}" if edit else "")
                self.note(self._judge_refusal(error["code"], edit, was_disturbed), example)
                if result["status"] == "needs_changes":
                    agent.learn_from(error["code"], edit)
            if result.get("status") != "needs_changes":
                return result
            edits = agent.compose()
        raise Crash(f"finalize sent the edits back {_MOST_SUBMISSIONS} times")

    def _judge_refusal(self, code, edit, was_disturbed):
        """An edit made in good faith can still be wrong, and the world knows when."""
        if code in ("MEMORY_HARD_LIMIT", "NO_COMPACTION_PROGRESS"):
            return "told to fit"
        if code == "ENTRY_CHANGED" and was_disturbed:
            return "told of the owner's edit"
        if code in ("OLDER_SOURCE", "CLOSED_ENTRY") and edit:
            latest = [(claim, self.world.facts[claim.name][-1]) for claim in edit.claims]
            if any(fact.day >= claim.block.day and fact.value != claim.value for claim, fact in latest):
                return "told it is outdated"
        return "rejected"


class RulesLife(Life):
    """autodream.py is started every night, and decides for itself when a run is due. Its only fault is to die."""

    def dream(self, fault):
        self.is_doomed |= fault.kind == "dies"
        die_at = self.rng.randrange(2, _RENAMES_IN_A_COMMIT) if self.is_doomed else 0
        result = self.begin(lambda: self.product.call("autodream.py", self.root, "--no-host", die_at=die_at))
        if result is None:
            self.is_doomed = False
            self.counts["dies"] += 1
            self.was_killed()
        elif result["ok"]:
            self.has_finished = True
            self.counts["commits"] += len(result.get("runs", ()))

    def wind_up(self):
        """Collect all that a model would still be offered, from a copy, by runs that keep nothing."""
        copy = shutil.copytree(self.root, self.root.with_name("copy"))
        (copy / "dreaming-config.json").write_text('{"brief": {"maxBytes": 400000}}')
        product = Product(self.product.scripts, copy, self.product.bytecode)
        product.now = self.product.now
        blocks = []
        for _ in range(self.night + 1):
            started = product.guard("start", "--no-host")
            if not started["ok"] or started["noop"]:
                break
            run = Run(product, started)
            run.read_brief()
            blocks += run.blocks
            if not run.finalize("done\n" if run.blocks else "fit\ndone\n")["more"]:
                break
        self.oracle.check_secrets(product.output)
        self.counts.update(self.oracle.check_on_offer(blocks))
