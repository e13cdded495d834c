import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { loadNative, shouldReportFailure } from "./addon.ts";
import { registerCommand } from "./command.ts";
import { hasSections, withGuidance } from "./guidance.ts";
import { withoutRepeats } from "./repeats.ts";
import { PiSession } from "./session.ts";

export default function (pi: ExtensionAPI): void {
  const native = loadNative();
  if (native instanceof Error) {
    pi.on("session_start", (_event, ctx) => {
      if (ctx.hasUI && shouldReportFailure()) ctx.ui.notify(native.message, "warning");
    });
    return;
  }
  const session = new PiSession(pi, native);
  // pi 0.87 and later have prompt sections, and a hook that runs after every extension's `context`.
  let isRecentPi = false;

  pi.on("session_start", (_event, ctx) => session.refresh(ctx, "session"));

  pi.on("before_agent_start", async (event, ctx) => {
    isRecentPi = hasSections(event);
    await session.refresh(ctx, "prompt");
    return withGuidance(event, session.core.guidance(pi.getActiveTools()));
  });

  pi.on("context", (event) => (isRecentPi ? undefined : withoutRepeats(event.messages, session)));
  pi.on("context_with_system", (event) => withoutRepeats(event.messages, session));

  pi.on("message_update", ({ assistantMessageEvent: update }) => {
    const part = update.type === "toolcall_start" ? update.partial.content[update.contentIndex] : undefined;
    if (part?.type === "toolCall") session.core.anticipate(part.name);
  });

  pi.on("tool_result", ({ toolName, input }) => {
    session.core.toolFinished(toolName, typeof input.path === "string" ? input.path : undefined);
  });

  pi.on("session_shutdown", ({ reason }) => session.close(reason === "quit"));

  registerCommand(pi, session, native.addon);
}
