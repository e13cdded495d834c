import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Addon } from "./addon.ts";
import type { PiSession } from "./session.ts";

export const COMMAND_DESCRIPTION = "Show, build or repair the CodeGraph index";

export function registerCommand(pi: ExtensionAPI, session: PiSession, addon: Addon): void {
  pi.registerCommand("codegraph", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: (prefix) => addon.completions(prefix),
    handler: async (line, ctx) => {
      await session.refresh(ctx, "command");
      const confirm = async (question: string, detail: string): Promise<boolean> =>
        Boolean(await ctx.ui.confirm(question, detail));
      const report = await session.core
        .command(line, pi.getActiveTools(), confirm)
        .catch((error: Error) => ({ text: error.message, isWarning: true }));
      session.tell(report);
      session.update();
    },
  });
}
