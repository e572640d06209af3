// Keeps the agent's file tools off the files that the scripts write. Once a script has written MEMORY.md,
// one direct edit makes OpenClaw 2026.8 and later distrust the file and leave it out of every later prompt.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const PATH_PARAMS = ["path", "file_path", "filePath", "file"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/;
const MAX_LINKS = 40;

const REFUSALS = {
  "MEMORY.md":
    "Nothing was written: MEMORY.md is kept by the signal-dreaming skill, and after a direct edit OpenClaw may leave " +
    "it out of every later prompt. Do not change it by another route. Add the fact or correction to today's log, " +
    "memory/YYYY-MM-DD.md, and the next dream will fold it in. If the index must be right now, write the log entry, " +
    "then run the skill's `run_guard.py start <workspace>` and follow its brief.",
  "memory/unconfirmed.md":
    "Nothing was written: memory/unconfirmed.md lists what waits for the owner, and the signal-dreaming skill " +
    "rewrites it. To settle an item, ask the owner, and see the skill's `run_guard.py waiting <workspace>`.",
};

/** Every path that a tool call would write, move or delete, as the model spelled it. */
export function writtenPaths({ toolName, params, derivedPaths }) {
  if (toolName === "tool_call" && typeof params?.id === "string") {
    return writtenPaths({ toolName: params.id.replace(/^openclaw:[^:]*:/, ""), params: params.args });
  }
  let paths = [];
  if (toolName === "write" || toolName === "edit") paths = PATH_PARAMS.map((name) => params?.[name]);
  if (toolName === "apply_patch") {
    // The host's own tool takes the patch as `input`. Codex sends it as `command`, and then no paths are derived.
    const patches = [params, params?.input, params?.command].flat();
    paths = [...(derivedPaths ?? []), ...patches.flatMap(patchPaths)];
  }
  return paths.filter((spelling) => typeof spelling === "string" && spelling);
}

function patchPaths(patch) {
  const paths = [];
  let inUpdate = false;
  for (const line of typeof patch === "string" ? patch.split("\n") : []) {
    // A header may be indented, except within an update, where an indented line is the file's own text.
    const header = (inUpdate ? line.trimEnd() : line.trim()).match(PATCH_HEADER);
    if (!header) continue;
    paths.push(header[1]);
    inUpdate = /^\*\*\* (?:Update|Move)/.test(header[0]);
  }
  return paths;
}

/** Why these paths may not be written, or undefined. */
export function refusal(spellings, workspace) {
  const targets = spellings.flatMap((spelling) => readings(spelling, workspace)).map((file) => realLocation(file));
  for (const [file, reason] of Object.entries(REFUSALS)) {
    const ours = realLocation(path.join(workspace, file));
    if (targets.some((target) => isSameFile(target, ours))) return reason;
  }
}

/** The absolute paths that the host may take a spelling to mean. */
function readings(spelling, workspace) {
  const repaired = spelling.replace(/<\/arg_value>>+$/, "").trim();
  // "@" marks a file reference, unless a file really has that name.
  const literal = !repaired.startsWith("@") || identity(path.resolve(workspace, repaired));
  let name = literal ? repaired : repaired.slice(1);
  if (name.startsWith("~/")) name = os.homedir() + name.slice(1);
  if (/^file:\/\//i.test(name)) name = attempt(() => fileURLToPath(name)) ?? name;
  // After a link, ".." leads to one place for the disk and to another for `resolve`.
  return [path.resolve(workspace, name), path.isAbsolute(name) ? name : workspace + path.sep + name];
}

/** Where a write would land, also when the file, or the target of a link, is not there yet. */
function realLocation(file, links = 0) {
  const real = attempt(() => fs.realpathSync.native(file));
  if (real) return real;
  const folder = attempt(() => fs.realpathSync.native(path.dirname(file)));
  if (!folder) return file;
  const target = links < MAX_LINKS && attempt(() => fs.readlinkSync(file));
  return target ? realLocation(path.resolve(folder, target), links + 1) : path.join(folder, path.basename(file));
}

function isSameFile(one, other) {
  if (one === other) return true;
  if (identity(one) || identity(other)) return identity(one) === identity(other);
  return one.toLowerCase() === other.toLowerCase() && ignoresCase(path.dirname(other));
}

function ignoresCase(folder) {
  return [folder.toUpperCase(), folder.toLowerCase()].every((variant) => identity(variant) === identity(folder));
}

function identity(file) {
  const status = attempt(() => fs.statSync(file, { bigint: true }));
  return status && `${status.dev}:${status.ino}`;
}

/** One odd path must not hide the others in the same call. */
export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
