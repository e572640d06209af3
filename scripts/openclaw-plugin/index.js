// Which hook does what. The skill works without any of them.

import { keepCopy, noteSubagentEnd } from "./checkpoint.js";
import { REFUSAL, changesIndex, writtenPaths } from "./guard.js";
import { searchIn, withMarks } from "./marks.js";
import { logRecalls } from "./recalls.js";
import { Sessions } from "./sessions.js";
import { snapshot } from "./snapshot.js";

export default {
  id: "signal-dreaming",
  name: "Signal Dreaming",
  register(api) {
    const sessions = new Sessions(api);

    // The host blocks a tool call whose hook throws, so no fault may get out.
    const harmless = (hook, handler) => async (event, ctx) => {
      try {
        return await handler(event ?? {}, ctx ?? {});
      } catch (error) {
        api.logger?.warn?.(`signal-dreaming: ${hook} did nothing: ${error?.message ?? error}`);
      }
    };
    const on = (hook, handler) => api.on(hook, harmless(hook, handler));

    const markHits = async (event, ctx) => {
      const search = searchIn(event);
      // The host keeps MEMORY.md from a room, and a mark quotes it. Without a key, any session may be a room.
      const workspace = search && ctx.sessionKey && sessions.audience(ctx) && sessions.workspace(ctx);
      const result = workspace && (await withMarks(workspace, event.result, search));
      if (result) return { result };
    };
    api.registerAgentToolResultMiddleware?.(harmless("tool_result", markHits), { runtimes: ["openclaw", "codex"] });

    on("before_tool_call", (event, ctx) => {
      const paths = writtenPaths(event);
      const workspace = paths.length > 0 && sessions.workspace(ctx);
      if (workspace && changesIndex(paths, workspace)) return { block: true, blockReason: REFUSAL };
    });

    on("after_tool_call", async (event, ctx) => {
      // A search made through `tool_call` is reported under both names. This one alone counts.
      const workspace = event.toolName === "memory_search" && sessions.workspace(ctx);
      if (workspace) await logRecalls(workspace, event, api.config?.agents?.defaults?.userTimezone);
    });

    on("before_prompt_build", async (_event, ctx) => {
      const workspace = sessions.workspace(ctx);
      const audience = workspace && sessions.audience(ctx);
      const text = audience && (await snapshot(workspace, audience));
      // Not the system context: the age changes from turn to turn, and would spoil the provider's cache.
      if (text) return { prependContext: text };
    });

    for (const reason of ["compaction", "reset"]) {
      on(`before_${reason}`, async (_event, ctx) => {
        const workspace = sessions.workspace(ctx);
        if (workspace) await keepCopy(workspace, reason);
      });
    }

    on("subagent_spawned", (event, ctx) => {
      sessions.remember(event.childSessionKey, { parent: ctx.requesterSessionKey });
    });

    on("subagent_ended", async (event, ctx) => {
      // Resetting or deleting any session fires this hook too.
      if (event.targetKind !== "subagent" || ["reset", "deleted"].includes(event.outcome)) return;
      const workspace = sessions.workspace({ sessionKey: ctx.requesterSessionKey ?? event.targetSessionKey });
      if (workspace) await noteSubagentEnd(workspace, event);
    });
  },
};
