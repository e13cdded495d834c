// `/codegraph …` in the terminal.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Notice } from "../index.js";

/** A quicker command shows no sign of working. */
const SILENT_MS = 300;
const WIDGET = "codegraph-command";

/** Stored in pi's session files, so a field is never renamed or reused. */
export interface CommandResult extends Notice {
  format: 1;
  line: string;
}

/** An entry stays in the transcript, and is no part of what the model is sent. */
export async function keepOnScreen(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  line: string,
  reply: Promise<Notice>,
): Promise<void> {
  const showWorking = (): void =>
    unlessReplaced(() => ctx.ui.setWidget(WIDGET, [ctx.ui.theme.fg("muted", `Working on /codegraph ${line}…`)]));
  const timer = setTimeout(showWorking, SILENT_MS);
  const notice = await reply.finally(() => clearTimeout(timer));
  unlessReplaced(() => {
    ctx.ui.setWidget(WIDGET, undefined);
    pi.appendEntry<CommandResult>("codegraph-command", { format: 1, line, ...notice });
  });
}

function unlessReplaced(draw: () => void): void {
  try {
    draw();
  } catch {
    // pi throws once the session has been replaced, and then there is no screen to draw on.
  }
}
