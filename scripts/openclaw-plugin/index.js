// Which hook does what.

import { hear } from "./chat.js";
import { keepCopy, noteSubagentEnd } from "./checkpoint.js";
import { registerDream } from "./command.js";
import { refusal, writtenPaths } from "./guard.js";
import { searchIn, withMarks } from "./marks.js";
import { registerModel } from "./model.js";
import { notice, takeBackNotice } from "./notice.js";
import { afterCall, beforeCall, beginTurn } from "./origins.js";
import { logRecalls } from "./recalls.js";
import { Sessions } from "./sessions.js";
import { snapshot } from "./snapshot.js";

export default {
  id: "signal-dreaming",
  name: "Signal Dreaming",
  // The host also calls this only to list commands, and then `api.runtime` throws. So only handlers may use that.
  register(api) {
    registerModel(api);
    const sessions = new Sessions(api);
    registerDream(api, sessions);

    // The host blocks a tool call whose hook throws, so no fault may get out.
    const harmless = (hook, handler) => async (event, ctx) => {
      try {
        return await handler(event ?? {}, ctx ?? {});
      } catch (error) {
        api.logger?.warn?.(`signal-dreaming: ${hook} did nothing: ${error?.message ?? error}`);
      }
    };
    const on = (hook, handler) => api.on(hook, harmless(hook, handler));
    const inWorkspace = (hook, handler) =>
      on(hook, (event, ctx) => {
        const workspace = sessions.workspace(ctx);
        return workspace && handler(workspace, event, ctx);
      });

    const markHits = async (event, ctx) => {
      const search = searchIn(event);
      // The host keeps MEMORY.md from a room, and a mark quotes it. Without a key, any session may be a room.
      const workspace = search && ctx.sessionKey && sessions.audience(ctx) && sessions.workspace(ctx);
      const result = workspace && (await withMarks(workspace, event.result, search));
      if (result) return { result };
    };
    api.registerAgentToolResultMiddleware?.(harmless("tool_result", markHits), { runtimes: ["openclaw", "codex"] });

    inWorkspace("before_tool_call", (workspace, event, ctx) => {
      const blockReason = refusal(writtenPaths(event), workspace);
      if (blockReason) return { block: true, blockReason };
      beforeCall(sessions, workspace, event, sessions.inItsRun(ctx));
    });

    inWorkspace("after_tool_call", async (workspace, event, ctx) => {
      await afterCall(sessions, workspace, event, sessions.inItsRun(ctx));
      // A search made through `tool_call` is reported under both names. This one alone counts.
      if (event.toolName !== "memory_search") return;
      await logRecalls(workspace, event, sessions.config?.agents?.defaults?.userTimezone);
    });

    // This hook must not return a promise.
    const heard = harmless("before_message_write", (event, ctx) => hear(sessions, event.message, ctx));
    api.on("before_message_write", (event, ctx) => void heard(event, ctx));

    inWorkspace("before_prompt_build", async (workspace, _event, ctx) => {
      const { sender } = beginTurn(sessions, ctx);
      const audience = sessions.audience(ctx);
      if (!audience || sender === "guest") return;
      const work = await harmless("the checkpoint", () => snapshot(workspace, audience))();
      const news = await harmless("the notice", () => notice(sessions, workspace, ctx))();
      // Not the system context: these change from turn to turn, and would spoil the provider's cache.
      if (work || news) return { prependContext: [work, news].filter(Boolean).join("\n\n") };
    });

    inWorkspace("agent_end", (workspace, event, ctx) => takeBackNotice(sessions, workspace, event, ctx));

    inWorkspace("before_compaction", (workspace) => keepCopy(workspace, "compaction"));

    inWorkspace("before_reset", (workspace, _event, ctx) => {
      Object.assign(sessions.of(ctx.sessionKey), { read: new Set(), reply: undefined });
      return keepCopy(workspace, "reset");
    });

    on("subagent_spawned", (event, ctx) => {
      const parent = ctx.requesterSessionKey;
      Object.assign(sessions.of(event.childSessionKey), { parent, parentTurn: sessions.of(parent).turn });
    });

    on("subagent_ended", async (event, ctx) => {
      // Resetting or deleting any session fires this hook too.
      if (event.targetKind !== "subagent" || ["reset", "deleted"].includes(event.outcome)) return;
      const workspace = sessions.workspace({ sessionKey: ctx.requesterSessionKey ?? event.targetSessionKey });
      if (workspace) await noteSubagentEnd(workspace, event);
    });
  },
};
