// Stands in for OpenClaw: loads the plugin, fires the hooks in a scenario file, and prints what came back.

import { spawnSync } from "node:child_process";
import fs from "node:fs";

import plugin from "../../scripts/openclaw-plugin/index.js";

const { workspaces, entries, config, commands, calls, together } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const handlers = new Map();
const warnings = [];

plugin.register({
  config: { workspaces, commands },
  pluginConfig: config,
  logger: { warn: (line) => warnings.push(line) },
  on: (hook, handler) => handlers.set(hook, handler),
  registerAgentToolResultMiddleware: (handler) => handlers.set("tool_result", handler),
  registerCommand: ({ name, handler }) => handlers.set(`/${name}`, (_event, ctx) => handler(ctx)),
  runtime: {
    state: { resolveStateDir: () => `${workspaces.main}/..` },
    system: { runCommandWithTimeout: ([program, ...words]) => spawnSync(program, words, { encoding: "utf8" }) },
    agent: {
      resolveAgentWorkspaceDir(settings, agentId) {
        if (!settings.workspaces[agentId]) throw new Error(`unknown agent ${agentId}`);
        return settings.workspaces[agentId];
      },
      session: entries && { getSessionEntry: ({ sessionKey }) => entries[sessionKey] },
    },
  },
});
handlers.set("append", ({ path, text }) => fs.appendFileSync(`${workspaces.main}/${path}`, text));

const fire = async ({ hook, event, ctx }) => (await handlers.get(hook)?.(event, ctx)) ?? null;
const answers = [];
if (together) answers.push(...(await Promise.all(calls.map(fire))));
else for (const call of calls) answers.push(await fire(call));
process.once("beforeExit", () => console.log(JSON.stringify({ answers, warnings }))); // one hook works on after it returns
