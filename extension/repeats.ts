import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import type { AnswerDetails, Session } from "../index.js";

type Messages = ContextEvent["messages"];

/** The messages of one request, with pointers for repeated source. The stored ones are not touched. */
export async function withoutRepeats(messages: Messages, core: Session): Promise<{ messages: Messages } | undefined> {
  const answers = messages.flatMap((message, index) => {
    if (message.role !== "toolResult" || !message.toolName.startsWith("codegraph_")) return [];
    const root = (message.details as Partial<AnswerDetails> | undefined)?.root;
    const [first, ...rest] = message.content;
    return typeof root === "string" && first?.type === "text" ? { message, index, root, text: first.text, rest } : [];
  });
  if (answers.length === 0) return undefined;
  const shorter = await core.omitRepeats(answers);
  if (!shorter.some(Boolean)) return undefined;
  const sent = [...messages];
  answers.forEach(({ message, index, rest }, at) => {
    const text = shorter[at];
    if (text) sent[index] = { ...message, content: [{ type: "text", text }, ...rest] };
  });
  return { messages: sent };
}
