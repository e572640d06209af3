// `openclaw signal-dreaming complete`: one model request without tools.
// The prompt comes on standard input, so it shows in no process's arguments.

const COMMAND = { name: "signal-dreaming", description: "Used by the signal-dreaming skill", hasSubcommands: true };
const SCHEMA = "signal-dreaming.reply.v1";
const MARGIN_MS = 2000; // the host must stop its own children before the caller kills this process

export function registerModel(api) {
  const register = ({ program }) => {
    program
      .command(COMMAND.name)
      .description(COMMAND.description)
      .command("complete")
      .description("Send standard input to a model, and print the reply as JSON")
      .option("--model <model>", "provider/model, or an alias")
      .option("--agent <id>", "whose model and login to use")
      .option("--seconds <n>", "how long the caller waits", "120")
      .action(async (options) => {
        const answer = await complete(api, options).catch((error) => ({
          error: causes(error),
          timedOut: error?.code === "LLM_COMPLETION_TIMEOUT",
        }));
        await new Promise((written) => process.stdout.write(`\n${JSON.stringify({ schema: SCHEMA, ...answer })}\n`, written));
      });
  };
  api.registerCli?.(register, { descriptors: [COMMAND] });
}

async function complete(api, { model, agent, seconds }) {
  const chunks = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  const timeoutMs = Math.max(1000, Math.round((Number(seconds) - process.uptime()) * 1000) - MARGIN_MS);
  const reply = await api.runtime.llm.complete({
    messages: [{ role: "user", content: Buffer.concat(chunks).toString() }],
    model,
    agentId: agent,
    purpose: "signal-dreaming",
    // Only this mode reaches a model behind a CLI login. Releases that lack it call the provider directly.
    execution: { mode: "isolated-agent-runtime", timeoutMs },
  });
  return { text: reply.text, cutOff: isCutOff(api.config, reply) };
}

// The isolated mode gives no stop reason, so there a reply that fills the configured cap counts as cut off.
function isCutOff(config, reply) {
  const cap = config?.models?.providers?.[reply.provider]?.models?.find(({ id }) => id === reply.model)?.maxTokens;
  return reply.stopReason === "length" || reply.usage?.outputTokens >= cap;
}

// The provider's own words are the innermost cause.
function causes(error) {
  const messages = new Set();
  for (let depth = 0; error && depth < 5; depth++, error = error.cause) messages.add(error.message ?? String(error));
  return [...messages].join(" ");
}
