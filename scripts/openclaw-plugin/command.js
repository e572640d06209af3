// `/dream`: shows the owner what waits, and settles it, with no model. run_guard.py does the work.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const USAGE = "/dream approve or /dream reject settles all of it. To settle a part, add ids: /dream approve H1 H3";
const TIMEOUT_MS = 120_000;

export function registerDream(api, sessions) {
  api.registerCommand?.({
    name: "dream",
    description: "Show, approve or reject the memory changes that wait for you",
    acceptsArgs: true,
    requireAuth: true,
    requiredScopes: ["operator.admin"], // `requireAuth` alone lets in any sender on an allowlist
    handler: async (ctx) => ({ text: await answer(api, sessions, ctx).catch((error) => error.message) }),
  });
}

async function answer(api, sessions, ctx) {
  if (!ctx.sessionKey || sessions.audience(ctx) !== "main") return "Memory is private: use /dream in a direct chat.";
  const workspace = sessions.workspace(ctx);
  if (!workspace) return "This agent does not use signal-dreaming.";
  const [verb = "list", ...words] = (ctx.args ?? "").toLowerCase().split(/[\s,]+/).filter(Boolean);
  const ids = words.join() === "all" ? [] : words.map((word) => word.toUpperCase());
  if (!["list", "approve", "reject"].includes(verb) || !ids.every((id) => /^[A-Z]\d+$/.test(id))) {
    return `/dream shows what waits. ${USAGE}`;
  }
  const run = (command, ...more) => runGuard(api, sessions.config, [command, workspace, ...more]);
  const session = sessions.of(ctx.sessionKey);
  const show = (waiting, ...lead) => {
    session.shown = { to: ctx.senderId, digest: waiting.diffSha256 };
    // Fenced, since Markdown in a stranger's words could hide a part of them. No line of the list starts with theirs.
    const list = waiting.held.length > 0 ? `\`\`\`\n${waiting.message}\n\`\`\`\n${USAGE}` : waiting.message;
    return [...lead, list].join("\n\n");
  };
  const waiting = await run("waiting");
  if (verb === "list" || waiting.held.length === 0) return show(waiting);
  if (session.shown?.digest !== waiting.diffSha256 || session.shown.to !== ctx.senderId) {
    return show(waiting, "Nothing was changed, since you have not seen this list as it is now:");
  }
  const only = ["--only", ...(ids.length > 0 ? ids : waiting.held.map(({ id }) => id))];
  const settled = await run(verb, ...(verb === "approve" ? ["--confirm", waiting.diffSha256] : []), ...only);
  return show(await run("waiting"), settled.summary, ...(settled.warnings ?? []).map(({ message }) => message));
}

async function runGuard(api, config, words) {
  const argv = ["python3", findScript(api, config, words[1]), ...words, "--json"];
  const { stdout, stderr } = await api.runtime.system.runCommandWithTimeout(argv, { timeoutMs: TIMEOUT_MS });
  if (!stdout.trimStart().startsWith("{")) throw new Error(`run_guard.py gave no answer. ${stderr.slice(-300)}`);
  const result = JSON.parse(stdout);
  if (!result.ok) throw new Error(`${result.message} ${result.next}`);
  return result;
}

/** The host runs its own copy of the plugin, so the skill is sought where the host seeks it, in the host's order. */
function findScript(api, config, workspace) {
  const homes = [workspace, `${workspace}/.agents`, `${os.homedir()}/.agents`, api.runtime.state.resolveStateDir()];
  const extra = (config?.skills?.load?.extraDirs ?? []).map((folder) => folder.replace(/^~(?=\/)/, os.homedir()));
  const folders = [...homes.map((home) => path.join(home, "skills")), ...extra];
  const script = folders.map((folder) => path.join(folder, "signal-dreaming/scripts/run_guard.py")).find(fs.existsSync);
  if (!script) throw new Error("The signal-dreaming skill is in none of this agent's skill folders. Install it again.");
  return script;
}
