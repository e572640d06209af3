"""The files that earlier releases of signal-dreaming leave in a workspace."""

import hashlib
import json

STATE = "logs/signal-dreaming/state.json"
BACKUPS = ".backup/memory-dreams"
V2_LOCK = f"{BACKUPS}/.curation-lock"
V3_LOCK = "logs/signal-dreaming/run.lock"
V3_RUN = "20260308-070000-a1b2c3"
LONG_AGO = "2026-03-08T07:00:00.000Z"


def sha256(text):
    return None if text is None else hashlib.sha256(text.encode()).hexdigest()


def dream(number, time, through=None):
    mark = f"**Consolidated through**: {through}\n" if through else ""
    return (
        f"## 🌙 Dream #{number} · {time}\n\n**Trigger**: auto\n**Duration**: ~3 minutes\n{mark}\n### Note\n\nFine.\n\n"
    )


def v3_state(ws, *logs, cutoff="2026-02-01"):
    tracked = {path: {"sha256": sha256(ws.read(path)), "size": len(ws.read(path)), "mtimeMs": 1} for path in logs}
    state = {"schemaVersion": 3, "lastSuccessfulRun": LONG_AGO, "lastDreamNumber": 12, "bootstrapCutoff": cutoff}
    ws.write(STATE, json.dumps({**state, "dailyLogs": tracked}))


def _lay_out(ws, run_id, intended, old_folder, new_folder):
    old = {path: ws.read(path) if (ws.root / path).exists() else None for path in intended}
    for path, text in intended.items():
        ws.write(f"{BACKUPS}/{run_id}/{new_folder}/{path}", text)
        if old[path] is not None:
            ws.write(f"{BACKUPS}/{run_id}/{old_folder}/{path}.bak", old[path])
    return old


def v3_run(ws, status, intended, run_id=V3_RUN, **fields):
    old = _lay_out(ws, run_id, intended, "files", "candidate")
    manifest = {
        "schema": "signal-dreaming.run-manifest.v3",
        "runId": run_id,
        "status": status,
        "startedAt": LONG_AGO,
        "root": str(ws),
        "plannedFiles": [
            {"path": path, "existed": bool(old[path]), "originalSha256": sha256(old[path])} for path in old
        ],
    }
    if status in ("ready_to_commit", "incomplete", "committed"):
        manifest.update(appliedFiles=[], candidateFiles={path: sha256(text) for path, text in intended.items()})
    ws.write(f"{BACKUPS}/{run_id}/manifest.json", json.dumps({**manifest, **fields}))
    return run_id


def v2_run(ws, status, intended, run_id="curate.spring", **fields):
    old = _lay_out(ws, run_id, intended, "backup", "staging")
    entries = [
        {"path": path, "beforeSha256": sha256(old[path]), "stagedSha256": sha256(intended[path])} for path in old
    ]
    manifest = {"version": 2, "runId": run_id, "workspace": str(ws), "status": status, "entries": entries}
    ws.write(f"{BACKUPS}/{run_id}/manifest.json", json.dumps({**manifest, "createdAt": "2026-01-05T07:00Z", **fields}))
    return run_id


def v3_lock(ws, run_id, time=LONG_AGO):
    lock = {"schema": "signal-dreaming.run-lock.v3", "runId": run_id, "pid": 1, "hostname": "shed", "startedAt": time}
    ws.write(V3_LOCK, json.dumps(lock))


def v2_lock(ws, run_id, time=LONG_AGO, **fields):
    ws.write(f"{V2_LOCK}/owner.json", json.dumps({"runId": run_id, "acquiredAt": time, **fields}))
