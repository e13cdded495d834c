// `pi -p "/codegraph …"`. pi shows no notice there, so this is the one place where we print.
import { writeSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Notice, Session } from "../index.js";
import type { Addon } from "./addon.ts";

export async function runUnattended(
  core: Session,
  line: string,
  activeTools: string[],
  ctx: ExtensionContext,
  addon: Addon,
): Promise<void> {
  let unasked: string | undefined;
  const reply = await core.command(line, activeTools, async (question) => {
    unasked = question;
    return false;
  });
  const refusal = `${reply.text} It needs an answer to "${unasked}", so run it in an interactive pi.`;
  const outcome = unasked ? { text: refusal, isWarning: true } : reply;
  // In JSON mode, stdout is for events alone.
  const print = ({ text }: Notice, isResult: boolean): number =>
    writeSync(isResult && ctx.mode === "print" ? 1 : 2, `${text}\n`);
  for (const notice of addon.takeNotices()) if (!outcome.text.includes(notice.text)) print(notice, false);
  print(outcome, !outcome.isWarning);
  if (outcome.isWarning) process.exitCode = 1;
}
