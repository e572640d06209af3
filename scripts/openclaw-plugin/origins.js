// Marks each line that a tool call adds to a log with who was speaking and what the turn had read.
// Only hashes and names are stored. _dream/sources/marks.py decides what they mean.

import fs from "node:fs";
import path from "node:path";

import { STATE_DIR, digest, update, withRows } from "./files.js";
import { attempt } from "./guard.js";
import { split } from "./sessions.js";

const MARKS = `${STATE_DIR}/origins/marks.jsonl`;
const MAX_BYTES = 1024 * 1024;
const MAX_LINES = 2_000; // beyond that, one mark stands for the whole file
const MAX_LOG_BYTES = 8 * 1024 * 1024;
const WRITERS = ["write", "edit", "apply_patch", "exec", "process"];
const WATCHED = /^memory\/.*(?:19|20)\d\d.*\.md$|^\.learnings\/[^/]*\.md$/i; // every log has a year in its path

const lastSeen = new Map(); // by workspace, so that a file is read again only when it has changed

/** The session's running turn. A session has one at a time. */
export function turnOf(sessions, { sessionKey, runId }) {
  const session = sessions.of(sessionKey);
  if (!session.turn || session.turn.runId !== runId) {
    session.turn = { runId, read: new Set(), before: new Map() };
    if (split(sessionKey).rest.startsWith("hook:")) session.turn.read.add("input:webhook");
  }
  return session.turn;
}

export function beginTurn(sessions, ctx) {
  const session = sessions.of(ctx.sessionKey);
  const turn = turnOf(sessions, ctx);
  if (ctx.trigger === "memory") {
    // The flush before a compaction writes down the whole session.
    for (const name of session.read) turn.read.add(name);
  } else if (ctx.inputProvenance?.kind === "inter_session" && !split(ctx.sessionKey).rest.startsWith("subagent:")) {
    turn.read.add("input:inter_session");
  } else if (ctx.trigger === "user" && !turn.sender) {
    Object.assign(turn, { sender: session.senders.get(ctx.senderId), senderId: ctx.senderId });
    turn.awaitsMessage ??= !session.namesSenders;
  }
  return turn;
}

export function beforeCall(sessions, workspace, { toolName }, ctx) {
  const turn = turnOf(sessions, ctx);
  const { parentTurn } = sessions.of(ctx.sessionKey);
  const sender = sessions.sender(ctx.sessionKey, ctx.requester);
  if (parentTurn) {
    // A subagent works for whoever spoke to its parent.
    Object.assign(turn, { sender: parentTurn.sender, senderId: parentTurn.senderId });
    for (const name of parentTurn.read) turn.read.add(name);
  } else if (sender) {
    Object.assign(turn, { sender, senderId: ctx.requester.senderId });
  } else if (!turn.sender && ctx.requester?.senderIsOwner === false) {
    turn.read.add("input:no_sender");
  }
  if (WRITERS.includes(toolName)) turn.before.set(ctx.toolCallId, { logs: logsIn(workspace), read: [...turn.read] });
}

export async function afterCall(sessions, workspace, event, ctx) {
  const { sender, senderId, before, read } = turnOf(sessions, ctx);
  const earlier = before.get(ctx.toolCallId);
  before.delete(ctx.toolCallId);
  read.add(nameOf(event));
  sessions.of(ctx.sessionKey).read.add(nameOf(event));
  const marks = [];
  for (const [file, { text, signature }] of earlier ? logsIn(workspace) : []) {
    const old = earlier.logs.get(file);
    const lines = old?.signature === signature ? [] : newLines(old?.text, text);
    if (lines.length > 0) marks.push({ path: file, sender, senderId, read: earlier.read, lines });
  }
  if (marks.length > 0) await update(workspace, MARKS, (old) => withRows(old, marks, MAX_BYTES), { ownerOnly: true });
}

/** Two tools bring in outside words only in some of their uses. */
function nameOf({ toolName, params }) {
  if (toolName === "message") return `message:${String(params?.action).slice(0, 40)}`;
  return toolName === "exec" && /https?:\/\//.test(params?.command) ? "exec:url" : toolName;
}

function newLines(before = "", after = "") {
  const linesOf = (text) => text.replace(/^\uFEFF/, "").split(/[\r\n]/).map(withoutIndent);
  const old = new Set(linesOf(before));
  const added = new Set(linesOf(after).filter((line) => line && !old.has(line)));
  return added.size > MAX_LINES ? ["*"] : [...added].map((line) => digest(line));
}

/** Not `trim`, since Python must take off the same characters. */
function withoutIndent(line) {
  return line.match(/[^ \t](?:.*[^ \t])?/s)?.[0] ?? "";
}

function logsIn(workspace) {
  const earlier = lastSeen.get(workspace);
  const logs = new Map();
  for (const folder of ["memory", ".learnings"]) {
    for (const name of attempt(() => fs.readdirSync(path.join(workspace, folder), { recursive: true })) ?? []) {
      const file = `${folder}/${name}`;
      const status = WATCHED.test(file) && attempt(() => fs.statSync(path.join(workspace, file)));
      if (!status || !status.isFile() || status.size > MAX_LOG_BYTES) continue;
      const signature = `${status.ino} ${status.size} ${status.ctimeMs}`;
      const isKnown = earlier?.get(file)?.signature === signature;
      const text = isKnown ? earlier.get(file).text : attempt(() => fs.readFileSync(`${workspace}/${file}`, "utf8"));
      logs.set(file, { signature, text });
    }
  }
  lastSeen.set(workspace, logs);
  return logs;
}
