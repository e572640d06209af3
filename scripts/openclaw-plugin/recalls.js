// Logs which notes `memory_search` returns, so that a dream can rank them. No query or snippet is stored.

import { today } from "./clock.js";
import { STATE_DIR, digest, update, withRows } from "./files.js";

const RECALLS = `${STATE_DIR}/recalls.jsonl`;
const MAX_BYTES = 256 * 1024;

export async function logRecalls(workspace, { params, result }, hostZone) {
  const results = result?.details?.results;
  if (typeof params?.query !== "string" || !Array.isArray(results)) return;
  const query = digest(params.query.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " "), 12);
  const search = { day: await today(workspace, hostZone), query };
  const rows = results
    .filter(isMemoryHit)
    .map(({ path, startLine, endLine, score }) => ({ path, startLine, endLine, score: Number(score.toFixed(4)), ...search }));
  if (rows.length > 0) await update(workspace, RECALLS, (old) => withRows(old, rows, MAX_BYTES), { ownerOnly: true });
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
