// Whose workspace a hook concerns, who is speaking, and who would read what is added to its prompt.

const MAX_REMEMBERED = 2_000;
const MAX_DEPTH = 8;
const HOUSEKEEPING = ["cron", "heartbeat", "memory"]; // "memory" is the flush before a compaction
const ROOMS = ["group", "channel"];
const PEER_KINDS = [...ROOMS, "direct", "dm"];
const LEGACY_ROOM = /@g\.us$|^discord:(?:[^:]+:)?guild-/;

// The host registers a plugin several times in one process, and the hooks of one turn reach different copies.
const known = (globalThis[Symbol.for("signal-dreaming.sessions.v1")] ??= new Map());

export class Sessions {
  #api;

  constructor(api) {
    this.#api = api;
  }

  /** The host's settings as they are now. */
  get config() {
    return this.#api.runtime.config?.current?.() ?? this.#api.config;
  }

  /** What is remembered of a session, for the caller to read and change. */
  of(key) {
    const session = known.get(key) ?? { senders: new Map(), read: new Set() };
    known.delete(key); // a Map keeps insertion order, so the least recently used comes first
    if (key) known.set(key, session);
    if (known.size > MAX_REMEMBERED) known.delete(known.keys().next().value);
    return session;
  }

  /** A hook's context under the key with which its run began. Some releases give a tool call its sandbox's key. */
  inItsRun(ctx) {
    const [sessionKey] = (ctx.runId && [...known].findLast(([, { turn }]) => turn?.runId === ctx.runId)) || [];
    return sessionKey ? { ...ctx, sessionKey } : ctx;
  }

  /** "owner" or "guest"; "unnamed" in a direct chat on a host that names no owner; undefined if no person is known. */
  sender(sessionKey, person) {
    if (person?.senderIsOwner === true) return "owner";
    if (person?.senderIsOwner !== false || !person.senderId) return undefined;
    const hasOwner = this.config?.commands?.ownerAllowFrom?.some((owner) => owner !== "*");
    return hasOwner || !this.audience({ sessionKey }) ? "guest" : "unnamed";
  }

  /** Undefined for an agent that the owner left out. Tool hooks carry no workspace, so a turn's is remembered. */
  workspace({ agentId, sessionKey, workspaceDir }) {
    const agent = agentId ?? split(sessionKey).agent;
    const served = this.#api.pluginConfig?.agents;
    if (served && !served.some((id) => id.toLowerCase() === agent.toLowerCase())) return undefined;
    if (workspaceDir) this.of(sessionKey).workspaceDir = workspaceDir;
    return (
      workspaceDir ||
      known.get(sessionKey)?.workspaceDir ||
      this.#api.runtime.agent.resolveAgentWorkspaceDir(this.#api.config, agent)
    );
  }

  /** "main" or "subagent"; undefined for a housekeeping turn, a group chat, and the subagents of a job or a group. */
  audience({ sessionKey, trigger }) {
    if (HOUSEKEEPING.includes(trigger)) return undefined;
    for (let key = sessionKey, depth = 0; key && depth < MAX_DEPTH; depth++) {
      const entry = this.#entry(key);
      const { rest } = split(key);
      if (rest.startsWith("cron:") || namesRoom(rest) || ROOMS.includes(entry?.chatType)) return undefined;
      key = entry?.spawnedBy ?? known.get(key)?.parent;
    }
    return split(sessionKey).rest.startsWith("subagent:") ? "subagent" : "main";
  }

  /** The host's record knows a child's parent before `subagent_spawned` fires, and after a restart. */
  #entry(sessionKey) {
    try {
      return this.#api.runtime.agent.session.getSessionEntry({ agentId: split(sessionKey).agent, sessionKey });
    } catch {
      return undefined; // the key and the spawn events still tell most of it
    }
  }
}

/** A key reads agent:<agent>:<rest>. */
export function split(key) {
  const parts = (key ?? "").toLowerCase().split(":");
  if (parts[0] !== "agent" || parts.length < 3) return { agent: "main", rest: parts.join(":") };
  return { agent: parts[1], rest: parts.slice(2).join(":") };
}

/** The kind of peer follows an optional provider and account: telegram:group:-100, slack:work:channel:c1. */
function namesRoom(rest) {
  const kind = rest.split(":", 3).find((part) => PEER_KINDS.includes(part));
  return ROOMS.includes(kind) || LEGACY_ROOM.test(rest);
}
