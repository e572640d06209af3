// With `sources.chat`, keeps the owner's turns until a night has read them. _dream/sources/transcripts.py reads them.

import { today } from "./clock.js";
import { MAX_BYTES, STATE_DIR, digest, setting, update, withRows } from "./files.js";

const MAX_REPLY = 20_000; // a longer one is left out, not cut: `exclude` must see all of it
const MAX_SENDERS = 100;

/** Notes who is speaking, before its first `await`, since the prompt's hook may come next. */
export async function hear(sessions, message, ctx) {
  const session = sessions.of(ctx.sessionKey);
  const text = textOf(message);
  if (message?.role === "assistant" && text && session.asker) {
    session.reply = { to: session.asker.senderId, text: text.length > MAX_REPLY ? "" : text };
  }
  if (message?.role !== "user") return;
  const isTyped = (message.provenance?.kind ?? "external_user") === "external_user";
  const { turn } = session;
  const person = speakerOf(message, session);
  const sender = isTyped ? sessions.sender(ctx.sessionKey, person) : undefined;
  const { senderId } = person;
  if (session.senders.size >= MAX_SENDERS) session.senders.clear();
  session.senders.set(senderId, sender);
  if (sender === "guest") session.read.add("input:guest");
  if (sender && senderId && turn?.senderId === senderId) turn.sender = sender;
  const cutsIn = isTyped && person.senderIsOwner === false && turn?.senderId !== senderId;
  if (cutsIn) turn?.read.add("input:guest");
  const isKept = ["owner", "unnamed"].includes(sender) && !/:(?:incognito-|subagent:|cron:|hook:)/.test(ctx.sessionKey);
  session.asker = isKept ? { senderId } : undefined;
  const reply = session.reply?.to === senderId ? session.reply?.text : undefined;
  const workspace = isKept && text && sessions.workspace(ctx);
  if (!workspace || (await setting(workspace, "sources.chat")) !== true) return;
  const id = digest(`${message.idempotencyKey ?? message.timestamp} ${text}`);
  await keep(workspace, sessions.config?.agents?.defaults?.userTimezone, { id, sender, senderId, text, reply });
}

/** Some releases report a direct message only once its turn has begun, and give its sender's id to the turn alone. */
function speakerOf({ __openclaw: person }, session) {
  const { turn } = session;
  const senderId = person?.senderId ?? (turn?.awaitsMessage ? turn.senderId : undefined);
  session.namesSenders ||= Boolean(person?.senderId);
  if (turn) turn.awaitsMessage = false;
  return { ...person, senderId };
}

async function keep(workspace, hostZone, turn) {
  const file = `${STATE_DIR}/chat/${await today(workspace, hostZone)}.jsonl`;
  const add = (old) => {
    if (old?.includes(turn.id)) return undefined; // the host reports each turn twice
    const data = withRows(old, [turn]);
    if (data.length > MAX_BYTES) throw new Error(`${file} would pass 4 MiB, so this turn is not kept.`);
    return data;
  };
  await update(workspace, file, add, { ownerOnly: true });
}

function textOf(message) {
  const parts = [message?.content].flat().map((part) => (part?.type === "text" ? part.text : part));
  return parts.filter((part) => typeof part === "string").join("\n").trim();
}
