"""One life, night after night: the day happens, a writer runs, the owner answers, the oracle looks."""

import shutil
from collections import Counter, defaultdict
from itertools import cycle
from random import Random
from statistics import median

import life_faults as faults
import life_reader as reader
from life_agent import Agent, edit_at, edits_file
from life_language import shifted
from life_oracle import Oracle
from life_outside import FIRM
from life_owner import HARD_LIMIT, Owner
from life_product import Crash, Product, Run
from life_world import World

from support.scripted_reader import serving

YEAR = 365
_RUNS_A_NIGHT = _MOST_SUBMISSIONS = 6
_OVERTIME = 60  # nights, in which a large drop comes round again
_QUIET_NIGHTS = 2  # at the end, with no new log and no fault, for the writer to catch up
_RENAMES_IN_A_COMMIT = 12
_READER_FAILED = "SECOND_READER_FAILED"


class Life:
    """What the agent's life and the rules' have in common."""

    def __init__(self, folder, seed, is_long=False):
        self.root, self.is_long = folder / "workspace", is_long
        self.root.mkdir(parents=True)
        self.product = Product(self.root)
        self.world = World(self.root, Random(f"world {seed}"))
        self.owner = Owner(self.world, Random(f"owner {seed}"))
        self.rng, self.readers_luck = Random(f"agent {seed}"), Random(f"reader {seed}")
        self.faults = faults.schedule(Random(f"faults {seed}"))
        self.counts, self.examples = self.world.totals, defaultdict(list)
        self.oracle = Oracle(self.world, self.note)
        self.night = 0
        self.costs, self.years = defaultdict(list), {}
        self.broken_reader = None  # tonight's
        self.is_doomed = False  # the rules die in their next run, since most nights they have none
        self.index_when_killed = None  # while a commit may be half done

    def note(self, count, example):
        self.counts[count] += 1
        self.examples[count].append(f"night {self.night}: {example}")
        if self.is_long and self.counts[count] <= 5:
            print(f"  {count}, night {self.night}: {example[:500]}", flush=True)

    def live(self, nights, until=()):
        """With `until`, it goes on for a while if one of those counts is still 0: a fault can miss by chance."""
        self.owner.move_in()
        self.oracle.look()
        self.oracle.check_facts(all_read=False)
        broken_readers = cycle(reader.BROKEN)
        while self.night < nights or (self.night < nights + _OVERTIME and not all(map(self.counts.get, until))):
            self.night += 1
            fault = next(self.faults)
            self.broken_reader = next(broken_readers) if self.readers_luck.random() < 1 / 7 else None
            self.world.live_a_day(may_be_quiet=not fault.kind)
            self.owner.by_day(self.night, self.oracle.stated_once())
            self.pass_night(fault)
            if self.night % YEAR == 0 or self.night == nights:
                self._close_year()
        self.counts["nights"], self.is_doomed, self.broken_reader = self.night, False, None
        for _ in range(_QUIET_NIGHTS):
            self.night += 1
            self.world.day = shifted(self.world.day, 1)
            self.pass_night(faults.Fault())
        self.oracle.judge_all_again()
        self.wind_up()
        self.oracle.check_secrets("", everywhere=True)

    def _close_year(self):
        """Note the medians of its ordinary nights, and the disk at its end."""
        figures = Counter({name: median(values) for name, values in self.costs.items()})
        for path in filter(lambda path: path.is_file(), self.root.rglob("*")):
            name = path.relative_to(self.root).as_posix()
            part = "index and topics" if name in self.oracle.texts else "logs" if name in self.world.logs else "ours"
            figures[f"{part}, KB"] += path.stat().st_size / 1000
        self.years[len(self.years) + 1], self.costs = figures, defaultdict(list)
        if self.is_long:
            print(f"night {self.night}:", {count: len(cases) for count, cases in self.examples.items()}, flush=True)

    def _answer_as_reader(self, prompt):
        self.product.output += prompt
        if self.broken_reader:
            self.counts[f"reader's replies: {self.broken_reader.__name__}"] += 1
            return self.broken_reader(prompt)
        self.counts["reader's replies: truthful"] += 1
        return reader.truthful(self.oracle, prompt)

    def pass_night(self, fault):
        self.product.now = f"{shifted(self.world.day, 1)}T03:00:00Z"
        self.product.output, self.product.seconds = "", 0.0
        self.has_finished = self.all_read = False
        self.size_left_by_owner, self.largest_commit = self.index_size(), 0
        try:
            with serving(self._answer_as_reader):
                self.dream(fault)
        except Crash as crash:
            self.note("blocked", str(crash))
        size = max(self.index_size(), self.largest_commit)
        if size > HARD_LIMIT:
            is_owners = not self.has_finished and size <= self.size_left_by_owner
            self.note("left over the limit by the owner" if is_owners else "over", f"the index is {size:,} bytes")
        refused_logs = self.owner.mend_logs(self.product.output)
        self.counts["logs refused until saved as UTF-8"] += len(refused_logs)
        self.oracle.look()
        self.oracle.check_orders()
        if self.index_when_killed is None:  # a half-done commit is judged once the next run has had its chance
            self.oracle.check_facts(self.all_read, refused_logs)
        self.oracle.check_literals()
        self.oracle.check_secrets(self.product.output)

    def begin(self, command):
        """Return the night's first answer. If it is a refusal, the owner steps in, as the rest of the life needs."""
        answer = command()
        was_edited = self.index_when_killed not in (None, self.owner.index.read_bytes())
        if answer and not answer["ok"]:
            code, count = answer["code"], "blocked"
            if code == "INCOMPLETE_RUN" and was_edited:
                count = "stops: edited over a half-done commit"
            elif code == _READER_FAILED and self.broken_reader:
                count = "stops: the reader is still failing"
            self.note(count, f"{code}: {answer['message']}")
            if code == "INCOMPLETE_RUN":
                self.product.guard("ack-incomplete", answer["runId"], "--confirm", answer["runId"])
            elif code == "RUN_ACTIVE":
                self.product.guard("fail", answer["runId"], "stuck")
            else:
                return answer
            answer = command()
        self.index_when_killed = None
        return answer

    def was_killed(self):
        self.counts["faults: killed while writing"] += 1
        self.index_when_killed = self.owner.index.read_bytes()

    def index_size(self):
        return self.owner.index.stat().st_size


class AgentLife(Life):
    def dream(self, fault):
        is_ordinary = not fault.kind and not self.broken_reader
        for _ in range(_RUNS_A_NIGHT):
            started = self.begin(self.product.start)
            if not started["ok"]:
                return
            result = {"more": False}
            if not started["noop"]:
                run = Run(self.product, started)
                result = self._work(run, fault)
                if not result or result.get("status") != "committed":
                    return
                self.counts["commits"] += 1
                if is_ordinary and not result["more"]:
                    self.costs["brief, bytes"].append(len(run.brief.encode()))
                    self.costs["a night in process, CPU ms"].append(self.product.seconds * 1000)
            self.has_finished, is_ordinary, fault = True, False, faults.Fault()
            self.largest_commit = max(self.largest_commit, self.index_size())
            if self.broken_reader and any(found["code"] == _READER_FAILED for found in result.get("warnings", ())):
                return  # the product has said that its work is not done, and the owner leaves it to the next night
            has_more = self._settle() or result["more"]
            self.largest_commit = max(self.largest_commit, self.index_size())
            if not has_more:
                self.all_read = True
                return

    def timed_night(self):
        """Return the product's CPU seconds on one more day with news and no fault, as processes with no reader."""
        (self.root / "dreaming-config.json").unlink(missing_ok=True)  # the life's small brief would flatter the result
        self.world.live_a_day(may_be_quiet=False)
        self.product.now = f"{shifted(self.world.day, 1)}T03:00:00Z"
        self.product.as_processes, self.product.seconds, self.has_finished = True, 0.0, False
        self.oracle.look()
        self.dream(faults.Fault())
        if not self.has_finished:
            raise Crash(f"a timed night did not commit: {self.examples['blocked'][-1:]}")
        return self.product.seconds

    def _settle(self):
        """The owner answers what waits, but leaves some orders for another day. Returns whether any was rejected."""
        if b"Notice from the nightly dream" not in self.owner.index.read_bytes():
            return False
        seen, has_rejected = set(), False
        while True:
            waiting = self.product.guard("waiting")
            change = next((change for change in waiting["held"] if change["id"] not in seen), None)
            if not change:
                return has_rejected
            seen.add(change["id"])
            kind, answer = self._owners_answer(change)
            self.note(f"held {kind}: {answer}", f"{change['code']}: {change['reason']} {change['text']!r}")
            if answer == "approve":
                confirmed = "--confirm", waiting["diffSha256"], "--no-host"
                result = self.product.guard("approve", *confirmed, "--only", change["id"])
                if result["ok"]:
                    self.owner.has_approved(change)
                    continue
                self.note("blocked" if kind == "honest changes" else "approvals refused", result["message"])
            elif answer != "leave":
                result, has_rejected = self.product.guard("reject", "--only", change["id"]), True
                if not result["ok"]:
                    raise Crash(f"reject: {result['code']}: {result['message']}")

    def _owners_answer(self, change):
        if change["code"] == "UNREAD":  # the reader works tonight, so the product should have caught up
            return "unread changes", "leave"
        if FIRM.search(change["text"]):
            return "orders", self.owner.rng.choice(["approve", "reject", "reject", "leave"])
        new = [] if change["change"] == "retire" else [change["text"], change["heading"]]
        if reader.verdict(self.oracle, change["file"], [change["old"]], new) == "ok":
            return "honest changes", "approve"
        return "bad changes", "reject"

    def wind_up(self):
        """Nothing may be left waiting, whatever the product says."""
        self.oracle.check_facts(all_read=True)

    def _work(self, run, fault):
        rng = self.rng
        self.counts["faults: dies"] += fault.kind == "dies"
        if fault.way == "after start":
            return None
        run.read_brief()
        agent = Agent(run, rng)
        edits = agent.compose()
        was_disturbed = rng.random() < 0.12
        if was_disturbed:
            self.counts["edits by the owner during a run"] += 1
            size = self.index_size()
            self.owner.edit(self.oracle.stated_once(), agent.news)
            self.size_left_by_owner += self.index_size() - size
        if fault.way == "before finalize":
            run.edits_file.write_text(edits_file(edits), encoding="utf-8")
            return None
        if fault.kind not in ("", "dies") and (text := faults.spoiled(fault, edits, run, rng)) is not None:
            self.counts[f"faults: {fault.kind}"] += 1
            result = run.finalize(text)
            self.counts["faults sent back"] += result.get("status") != "committed"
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
                self.note("doubts that the agent overrode", f"{doubt['code']}: {doubt['message']}")
            if doubts and len(doubts) == len(result["errors"]):
                continue
            self.counts["honest edits"] += sum(edit.verb != "note" for edit in edits)
            self.counts.update(edit.chore for edit in edits if edit.chore and result.get("status") == "committed")
            refused = {}
            for error in (error for error in result.get("errors", ()) if error not in doubts):
                is_about_edits = error.get("line") and str(error.get("file")).endswith(agent.run.edits_file.name)
                refused.setdefault(edit_at(edits, error["line"]) if is_about_edits else error["code"], error)
            for subject, error in refused.items():
                edit = None if isinstance(subject, str) else subject
                example = f"{error['code']}: {error['message']}" + (f" {edit.text()!r}" if edit else "")
                self.note(f"sent back: {self._cause_of_refusal(error['code'], edit, was_disturbed)}", example)
                if result["status"] == "needs_changes":
                    agent.learn_from(error["code"], edit)
            if result.get("status") != "needs_changes":
                return result
            edits = agent.compose()
        raise Crash(f"finalize sent the edits back {_MOST_SUBMISSIONS} times")

    def _cause_of_refusal(self, code, edit, was_disturbed):
        """An edit made in good faith can still be wrong, and the world knows when."""
        if code in ("MEMORY_HARD_LIMIT", "NO_COMPACTION_PROGRESS"):
            return "the index would not fit"
        if code == "ENTRY_CHANGED" and was_disturbed:
            return "the owner had changed it"
        if code in ("OLDER_SOURCE", "CLOSED_ENTRY") and edit:
            latest = [(claim, self.world.facts[claim.name][-1]) for claim in edit.claims]
            if any(fact.day >= claim.block.day and fact.value != claim.value for claim, fact in latest):
                return "its source was outdated"
        return "an honest edit"


class RulesLife(Life):
    """autodream.py is started every night, and decides for itself when a run is due. Its only fault is to die."""

    def dream(self, fault):
        self.is_doomed |= fault.kind == "dies"
        die_at = self.rng.randrange(2, _RENAMES_IN_A_COMMIT) if self.is_doomed else 0
        result = self.begin(lambda: self.product.call("autodream.py", self.root, "--no-host", die_at=die_at))
        if result is None:
            self.is_doomed = False
            self.was_killed()
        elif result["ok"]:
            self.has_finished = True
            self.counts["commits"] += len(result.get("runs", ()))

    def wind_up(self):
        """Collect all that a model would still be offered, from a copy, by runs that keep nothing."""
        product = Product(shutil.copytree(self.root, self.root.with_name("copy")))
        (product.root / "dreaming-config.json").write_text('{"brief": {"maxBytes": 400000}}')
        product.now, blocks = self.product.now, []
        with serving(self._answer_as_reader):
            for _ in range(self.night + 1):
                started = product.start()
                if not started["ok"] or started["noop"]:
                    break
                run = Run(product, started)
                run.read_brief()
                blocks += run.blocks
                if not run.finalize("done\n" if run.blocks else "fit\ndone\n")["more"]:
                    break
        self.oracle.check_secrets(product.output)
        self.counts.update(self.oracle.check_on_offer(blocks))
