import type { BeforeAgentStartEventResult } from "@earendil-works/pi-coding-agent";
import type { Session } from "../index.js";
import { type Messages, shownIn } from "./context.ts";

/** The message that follows a prompt, if it has leads. */
export async function leadsFor(
  prompt: string,
  context: () => Messages,
  core: Session,
): Promise<BeforeAgentStartEventResult> {
  const { shown, paths } = shownIn(context());
  const answers = shown.filter(({ readFrom }) => !readFrom);
  const leads = await core.leads(prompt, answers, paths);
  if (!leads) return {};
  const details = { format: 1, files: leads.files };
  return { message: { customType: "codegraph-leads", content: leads.text, display: true, details } };
}
