// The plugin's two writes for the checkpoint: a copy before context is lost, and a note when a subagent ends.

import fs from "node:fs/promises";
import path from "node:path";

import { now } from "./clock.js";
import { STATE_DIR, decode, digest, ifMissing, inside, read, update } from "./files.js";
import { STATE, TITLES, parse, render, saysNone } from "./state.js";

const COPIES = `${STATE_DIR}/checkpoints`;
const COPY = /^\d{8}T\d{9}Z-[a-z]+-[0-9a-f]{8}\.md$/;
const MAX_COPIES = 20;
const MAX_NOTES = 20;
const NOTE = "- Subagent ";
const TALLY = /^- More subagents ended: (\d+),/;
const EMPTY = `# Current State\n${Object.values(TITLES).map((title) => `\n## ${title}\nNone\n`).join("")}`;

export async function keepCopy(workspace, reason) {
  const data = await read(workspace, STATE);
  if (!data?.length) return;
  const folder = await inside(workspace, COPIES);
  const earlier = ((await fs.readdir(folder).catch(ifMissing)) ?? []).filter((name) => COPY.test(name)).sort();
  const ending = `-${digest(data, 8)}.md`;
  if (earlier.at(-1)?.endsWith(ending)) return; // or idle resets would push out the copies that differ
  const name = `${now().toISOString().replace(/[-:.]/g, "")}-${reason}${ending}`;
  await update(workspace, `${COPIES}/${name}`, () => data, { ownerOnly: true });
  for (const old of earlier.filter((other) => other !== name).slice(0, 1 - MAX_COPIES)) {
    await fs.unlink(path.join(folder, old)).catch(ifMissing);
  }
}

/** The note holds nothing that a model wrote, so it needs no masking. The file's time stays: the work is no fresher. */
export async function noteSubagentEnd(workspace, { targetSessionKey, outcome, endedAt }) {
  const when = `${(Number.isFinite(endedAt) ? new Date(endedAt) : now()).toISOString().slice(0, 19)}Z`;
  const ended = `${word(targetSessionKey)} ended (${word(outcome ?? "unknown")}) at ${when}`;
  await update(workspace, STATE, (data) => {
    const text = data?.length ? decode(data, STATE) : EMPTY;
    if (text.includes(ended)) return undefined;
    const sections = parse(text);
    const results = resultsSection(sections);
    results.body = [...withNote(withoutFiller(results.body), ended), ""];
    return render(sections, text);
  });
}

function resultsSection(sections) {
  const found = sections.findLast(({ field }) => field === "results");
  if (found) return found;
  if (sections.at(-1).body.at(-1) !== "") sections.at(-1).body.push("");
  sections.push({ heading: [`## ${TITLES.results}`], body: [] });
  return sections.at(-1);
}

function withoutFiller(body) {
  const lines = body.slice(0, body.findLastIndex((line) => line.trim()) + 1);
  return lines.every((line) => !line.trim() || saysNone(line)) ? [] : lines;
}

/** When nobody marks the notes as surfaced, further ends are counted, so that the file stays short. */
function withNote(lines, ended) {
  if (lines.filter((line) => line.startsWith(NOTE)).length < MAX_NOTES) {
    return [...lines, `${NOTE}${ended}. Its reply is in that session's history.`];
  }
  const counted = Number(lines.find((line) => TALLY.test(line))?.match(TALLY)[1] ?? 0);
  return [...lines.filter((line) => !TALLY.test(line)), `- More subagents ended: ${counted + 1}, last ${ended}.`];
}

function word(value) {
  return String(value).replace(/[^\w:.-]/g, "_").slice(0, 120);
}
