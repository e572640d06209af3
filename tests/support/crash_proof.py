"""Break a command at each of its file operations, recover, and demand exactly the old or the new workspace.

The quick tests sample it. `python3 tests/bench/crashes.py` takes every point with every fault.
"""

import os
import shutil
from unittest import mock

from support import scenes
from support.faults import KILL, at_point, before, interrupted

TOMORROW = "2026-03-11T07:00:00Z"


def only_recovers(ws, now="2026-03-10T09:00:00Z"):
    """Like `start`, it clears the way; but then it finds no such run, and opens none."""
    ws.now = now
    return lambda: ws.guard("undo", "20260101-000000-000000")


def recovery_from(scene, operation, ending):
    def cut_off(ws):
        interrupted(scene(ws), KILL, before(operation, ending))
        assert (ws.root / scenes.JOURNAL).exists()
        return only_recovers(ws)

    return cut_off


def expired_run(ws):
    scenes.short_commit(ws)
    return only_recovers(ws)


def migration(release):
    def scene(ws):
        scenes.thaw(ws, release, "waiting" if release == "1.0.0" else "open")
        ws.write(scenes.TOPIC, ws.read(scenes.TOPIC).encode("utf-16"))
        return only_recovers(ws, TOMORROW)  # so that its own record has one id, whenever it is made

    return scene


def lost_cache(ws):
    assert scenes.hold(ws)()["ok"]
    shutil.rmtree(ws.root / "logs")
    return only_recovers(ws)


def foreign_forget(ws):
    """Of another machine's `forget`, only the receipt has come."""
    assert scenes.short_commit(ws)()["ok"]
    other = type(ws)(shutil.copytree(ws.root, ws.root.with_name("other")))
    assert other.forget("spare key")["ok"]
    shutil.copytree(other.root / scenes.RECEIPTS, ws.root / scenes.RECEIPTS, dirs_exist_ok=True)
    ws.now = TOMORROW
    return ws.start


COMMITS = {
    "short route": scenes.short_commit,
    "staged route": scenes.staged_commit,
    "approve": scenes.approve,
    "undo": scenes.undo,
    "undo of an earlier run": scenes.undo_earlier,
    "undo of a rejection": scenes.undo_rejection,
    "rename": scenes.rename,
    "forget": scenes.forget,
    "rules": scenes.rules_commit,
    "propose": scenes.propose,
    "reject": scenes.reject,
    "hold": scenes.hold,
    "approve a held change": scenes.approve_held,
    "reject a held change": scenes.reject_held,
    "answer": scenes.answer,
    "the reader's catch-up": scenes.catch_up,
}
RECOVERIES = {
    "recovery of a commit": recovery_from(scenes.short_commit, "replace", "/MEMORY.md"),
    "recovery of a forget": recovery_from(scenes.forget, "replace", "/memory/people.md"),
    "closing an expired run": expired_run,
    "migration from 1.0.0": migration("1.0.0"),
    "migration from 1.1.0": migration("1.1.0"),
    "rebuilding the cache": lost_cache,
    "a forget from elsewhere": foreign_forget,
}


def repeatable():
    """Run ids that do not vary, so that whole trees compare."""
    return mock.patch.object(os, "urandom", bytes)


class Proof:
    def __init__(self, ws, scene):
        self.ws, self.command = ws, scene(ws)
        self.now, self.saved = ws.now, ws.root.with_name("saved")
        shutil.copytree(ws.root, self.saved)
        self.verdicts, self.went_on = {}, set()
        self.old = self._recovered()
        self.reset()
        self.success = self.command()  # also imports all that the children need
        self.new = self._recovered()
        self.reset()
        self.operations = interrupted(self.command).operations

    def reset(self):
        shutil.rmtree(self.ws.root)
        shutil.copytree(self.saved, self.ws.root)
        self.ws.now = self.now

    def crash(self, fault, point):
        self.reset()
        result = interrupted(self.command, fault, at_point(point)).result
        where = f"{fault} at {point}, {self.operations[point]}: {result}"
        left = frozenset(_lasting(self.ws.tree()).items()), (self.ws.root / scenes.LOCK).exists()
        if left not in self.verdicts:  # many points leave the same bytes, and so the same recovery
            recovered = self._recovered()
            if fault != KILL and self._is_tidying(point):  # scratch that will not go is left, and blocks nothing
                recovered = {path: data for path, data in recovered.items() if path in self.new}
            assert recovered in (self.old, self.new), f"{where}\n{_unlike(recovered, self.old, self.new)}"
            self.verdicts[left] = "new" if recovered == self.new else "old"
            if self.whole not in self.went_on:
                self.went_on.add(self.whole)
                is_waiting = "waits" in self.started.get("message", "")
                if is_waiting and (proposal := self.ws.json("dream_audit", self.ws)["health"]["proposal"]):
                    assert scenes.approving(self.ws, proposal)()["ok"]
                scenes.next_night(self.ws)
        if result is not None and result["ok"]:
            assert self.verdicts[left] == "new", where
        elif result is not None:
            assert result["code"] in (fault, self.success.get("code")), where
        return self.verdicts[left]

    def _is_tidying(self, point):
        name, path = self.operations[point]
        is_scratch = path.endswith(("/work.json", "/edits.txt")) or "/candidate" in path
        return name in ("unlink", "rmdir") and is_scratch

    def _recovered(self):
        """Memory, cursor, state, records and backups after the next night's `start`, and what it offers."""
        self.ws.now = TOMORROW
        self.started = self.ws.start()
        assert self.started["ok"], self.started
        tree = _lasting(self.ws.tree())
        self.whole = frozenset(tree.items())
        return {path: data for path, data in tree.items() if not path.endswith(".tmp") or path.startswith((".M", "m"))}


def _lasting(tree):
    """Less the cache, which holds inode times, and the lease, which holds a pid."""
    return {path: data for path, data in tree.items() if "seen.json" not in path and "run.lock" not in path}


def _unlike(found, *trees):
    return [[path for path in sorted({*found, *tree}) if found.get(path) != tree.get(path)] for tree in trees]
