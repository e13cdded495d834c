// Each module that is imported here costs pi's start-up half a millisecond. The rest load on first use.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isNews, loadNative } from "./addon.ts";
import type * as Render from "./render.ts";
import { COMMAND_DESCRIPTION, PiSession } from "./session.ts";

const guidance = () => import("./guidance.ts");
const repeats = () => import("./repeats.ts");

const EDITORS = ["edit", "write"];

function pathOf(input: object): string | undefined {
  const { path } = (input ?? {}) as { path?: unknown };
  return typeof path === "string" ? path : undefined;
}

export default function (pi: ExtensionAPI): void {
  const native = loadNative();
  if (native instanceof Error) {
    pi.on("session_start", (_event, ctx) => {
      if (ctx.hasUI && isNews(native.message)) ctx.ui.notify(native.message, "warning");
    });
    return;
  }
  const session = new PiSession(pi, native);
  // pi 0.87 and later have prompt sections, and a hook that runs after every extension's `context`.
  let isRecentPi = false;

  pi.on("session_start", (_event, ctx) => session.refresh(ctx, "session"));

  pi.on("before_agent_start", async (event, ctx) => {
    const [{ hasSections, withGuidance }] = await Promise.all([guidance(), session.refresh(ctx, "prompt")]);
    isRecentPi = hasSections(event);
    return withGuidance(event, session.core.guidance(pi.getActiveTools()));
  });

  pi.on("context", async ({ messages }) =>
    isRecentPi ? undefined : (await repeats()).withoutRepeats(messages, session.core),
  );
  pi.on("context_with_system", async ({ messages }) => (await repeats()).withoutRepeats(messages, session.core));

  pi.on("message_update", ({ assistantMessageEvent: update }) => {
    const part = update.type === "toolcall_start" ? update.partial.content[update.contentIndex] : undefined;
    if (part?.type === "toolCall") session.core.anticipate(part.name);
  });

  pi.on("tool_execution_start", (call) =>
    session.core.toolStarted(call.toolCallId, call.toolName, call.parentToolCallId),
  );
  pi.on("tool_execution_end", (call) => session.core.toolEnded(call.toolCallId, call.toolName));

  pi.on("tool_call", async ({ toolName, input }) => {
    const path = pathOf(input);
    if (path && EDITORS.includes(toolName)) await session.core.beforeEdit(path);
  });

  pi.on("tool_result", async (result, ctx) => {
    const path = pathOf(result.input);
    session.core.toolFinished(result.toolName, path);
    const note = path && EDITORS.includes(result.toolName) && (await session.core.afterEdit(path));
    if (!note) return undefined;
    if (!pi.registerToolRenderer && ctx.hasUI) ctx.ui.notify(note, "info");
    return { content: [...result.content, { type: "text", text: note }], structuredContent: result.structuredContent };
  });

  pi.registerToolRenderer?.((tool, next) =>
    EDITORS.includes(tool) ? (require("./render.ts") as typeof Render).withEditNote(next(), native.addon) : next(),
  );

  pi.on("session_shutdown", ({ reason }) => session.close(reason === "quit"));

  pi.registerCommand("codegraph", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: (prefix) => native.addon.completions(prefix),
    handler: (line, ctx) => session.runCommand(line, ctx),
  });
}
