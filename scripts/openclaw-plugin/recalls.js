// Logs which notes `memory_search` returns, so that a dream can rank them. No query or snippet is stored.

import { createHash } from "node:crypto";

import { today } from "./clock.js";
import { STATE_DIR, update } from "./files.js";

const RECALLS = `${STATE_DIR}/recalls.jsonl`;
const MAX_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export async function logRecalls(workspace, { params, result }, hostZone) {
  const results = result?.details?.results;
  if (typeof params?.query !== "string" || !Array.isArray(results)) return;
  const search = { day: await today(workspace, hostZone), query: fingerprint(params.query) };
  const lines = results
    .filter(isMemoryHit)
    .map(({ path, startLine, endLine, score }) => ({ v: 1, path, startLine, endLine, score: round(score), ...search }))
    .map((hit) => `${JSON.stringify(hit)}\n`);
  if (lines.length > 0) await update(workspace, RECALLS, (old) => appended(old, lines.join("")), { ownerOnly: true });
}

function fingerprint(query) {
  const normalised = query.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
  return createHash("sha256").update(normalised).digest("hex").slice(0, 12);
}

/** A search also returns transcripts and files outside the workspace, which no dream ranks. */
function isMemoryHit(hit) {
  return (
    typeof hit?.path === "string" &&
    (hit.path === "MEMORY.md" || hit.path.startsWith("memory/")) &&
    [hit.startLine, hit.endLine].every(Number.isInteger) &&
    Number.isFinite(hit.score)
  );
}

function round(score) {
  return Math.round(score * 10_000) / 10_000;
}

function appended(old = Buffer.alloc(0), text) {
  const separator = old.length > 0 && old.at(-1) !== NEWLINE ? "\n" : "";
  const all = Buffer.concat([old, Buffer.from(separator + text)]);
  return all.length <= MAX_BYTES ? all : all.subarray(all.indexOf(NEWLINE, all.length - MAX_BYTES - 1) + 1);
}
