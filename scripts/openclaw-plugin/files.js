// Reading and replacing files without leaving the workspace or undoing another writer's change.
//
// Writers take turns by a protocol that _checkpoint/locked_write.py follows too. A writer creates a draft with a name of its
// own, and reads the file only once it has seen no other draft in the folder. Renaming the draft commits and ends the
// turn. An old draft is deleted by whoever meets it: if its writer was only slow, its rename fails and it starts again.

import { createHash, randomBytes } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const STATE_DIR = "logs/signal-dreaming";

const DRAFT = /^\.signal-dreaming-[0-9a-f]{16}\.tmp$/;
const ABANDONED_MS = 3_000;
const PATIENCE_MS = 20_000;
export const MAX_BYTES = 4 * 1024 * 1024;
const NEWLINE = 0x0a;

/** For `catch`: a file that is not there gives undefined. */
export function ifMissing(error) {
  if (error.code !== "ENOENT") throw error;
}

/** The absolute path, once it is known that no link on the way leads out of the workspace. */
export async function inside(workspace, relative) {
  const root = await fs.realpath(workspace);
  let full = root;
  for (const part of relative.split("/")) {
    full = path.join(full, part);
    const status = await fs.lstat(full).catch(ifMissing);
    if (status?.isSymbolicLink() && !(await fs.realpath(full).catch(ifMissing))?.startsWith(root + path.sep)) {
      throw new Error(`${full} is a link that leads out of the workspace. Replace it with the real file or folder.`);
    }
  }
  return full;
}

/** A file's bytes, or undefined if it is not there. */
export async function read(workspace, relative) {
  const file = await inside(workspace, relative);
  const status = await fs.stat(file).catch(ifMissing);
  if (!status) return undefined;
  if (!status.isFile() || status.size > MAX_BYTES) {
    throw new Error(`${file} is not a regular file of at most 4 MiB. Move it away.`);
  }
  return fs.readFile(file).catch(ifMissing);
}

/** The text, with its byte order mark if it has one. */
export function decode(data, name) {
  const text = data.toString();
  if (text.includes("\0") || !Buffer.from(text).equals(data)) throw new Error(`${name} is not UTF-8. Save it as UTF-8.`);
  return text;
}

/** An empty object for a file that cannot be read. The scripts report such a file. */
export async function readJson(workspace, relative) {
  try {
    return JSON.parse(decode(await read(workspace, relative), relative).trim()) ?? {};
  } catch {
    return {};
  }
}

/** A setting such as "sources.chat", from the files that _dream/config.py reads. */
export async function setting(workspace, key) {
  for (const file of ["dreaming-config.json", ".autodream.json"]) {
    const settings = await readJson(workspace, file);
    const value = settings[key] ?? key.split(".").reduce((group, name) => group?.[name], settings);
    if (value !== undefined && value !== null) return value;
  }
}

/** The scripts' `words.digest`. */
export function digest(data, length = 16) {
  return createHash("sha256").update(data).digest("hex").slice(0, length);
}

/** A JSONL file's bytes with versioned rows added, less its oldest lines if it would pass `limit`. */
export function withRows(old = Buffer.alloc(0), rows, limit = Infinity) {
  const separator = old.length > 0 && old.at(-1) !== NEWLINE ? "\n" : "";
  const lines = rows.map((row) => `${JSON.stringify({ v: 1, ...row })}\n`);
  const all = Buffer.concat([old, Buffer.from(separator + lines.join(""))]);
  return all.length <= limit ? all : all.subarray(all.indexOf(NEWLINE, all.length - limit - 1) + 1);
}

/** Replace a file with `change(its bytes)`, unless that is undefined. `change` may be called more than once. */
export async function update(workspace, relative, change, { ownerOnly = false } = {}) {
  const file = await inside(workspace, relative);
  const folder = path.dirname(file);
  await fs.mkdir(folder, { recursive: true, mode: ownerOnly ? 0o700 : 0o777 });
  const needsIgnore = ownerOnly && path.dirname(relative) !== STATE_DIR;
  if (needsIgnore) await fs.writeFile(`${folder}/.gitignore`, "*\n", { flag: "wx" }).catch(() => {}); // already there
  const deadline = performance.now() + PATIENCE_MS;
  for (let attempt = 1; performance.now() < deadline; attempt++) {
    const draft = path.join(folder, `.signal-dreaming-${randomBytes(8).toString("hex")}.tmp`);
    const handle = await fs.open(draft, "wx", ownerOnly ? 0o600 : 0o666);
    try {
      if (await isAlone(draft)) {
        const data = change(await read(workspace, relative));
        if (data === undefined || (await commit(handle, draft, file, data))) return;
      }
    } finally {
      await handle.close();
      await fs.unlink(draft).catch(ifMissing);
    }
    await sleep(Math.random() * Math.min(200, 10 * attempt));
  }
  throw new Error(`Other writers kept ${file} busy for ${PATIENCE_MS / 1000} s.`);
}

async function isAlone(draft) {
  const folder = path.dirname(draft);
  for (const name of await fs.readdir(folder)) {
    if (!DRAFT.test(name) || name === path.basename(draft)) continue;
    const other = path.join(folder, name);
    const status = await fs.lstat(other).catch(ifMissing);
    if (status && Math.abs(Date.now() - status.mtimeMs) < ABANDONED_MS) return false;
    await fs.unlink(other).catch(ifMissing);
  }
  return true;
}

/** False if another writer took the draft for abandoned. */
async function commit(handle, draft, file, data) {
  const existing = await fs.lstat(file).catch(ifMissing);
  if (existing?.isSymbolicLink()) throw new Error(`${file} is a link. Replace it with the real file.`);
  if (existing) await handle.chmod(existing.mode & 0o777);
  await handle.writeFile(data);
  await handle.sync(); // or a power cut could leave the new name on an empty file
  return fs.rename(draft, file).then(() => true, ifMissing);
}
