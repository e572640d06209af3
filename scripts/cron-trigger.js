// The nightly job's trigger, for `openclaw cron add --trigger-script`. It runs before the model is woken.
// As shipped it suits OpenClaw 2026.8 or later, and a skill installed in the agent's workspace.
// `preflight.py --save-trigger` writes a copy for other paths and releases.
const plan = "./skills/signal-dreaming/scripts/delta_state.py plan . --scheduled";

async function answer(command) {
  try {
    const args = { command, yieldMs: 12000 };
    const result = await exec(args);
    const output = result.aggregated;
    return JSON.parse(output.slice(output.indexOf("{"), output.lastIndexOf("}") + 1));
  } catch {
    return null;
  }
}

// By its own path first, which is all that allowlist mode permits; then by python3, for a lost executable bit.
const result = (await answer(plan)) ?? (await answer(`python3 ${plan}`));

// Only a clear "nothing to do" stays quiet. A check that broke must not look like an idle night.
if (result?.ok === true) {
  json({ fire: result.noop !== true });
} else {
  json({ fire: true, message: `The check for new work failed (${result?.code ?? "it gave no answer"}). Say so in your reply.` });
}
