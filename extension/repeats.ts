import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import type { AnswerDetails, Session } from "../index.js";

type Messages = ContextEvent["messages"];
type Holder = Record<string, unknown>;

/** The answers of one request, in order. */
export type Sent = { whole: string; sent: string; key: string }[];

/** The messages of one request, with pointers for repeated source. The stored ones are not touched. */
export async function withoutRepeats(messages: Messages, core: Session): Promise<{ messages?: Messages; sent: Sent }> {
  const answers = messages.flatMap((message, index) => {
    const isAnswer = message.role === "toolResult" && message.toolName.startsWith("codegraph_");
    if (!isAnswer && !(message.role === "custom" && message.customType === "codegraph")) return [];
    const { root, summary = "" } = (message.details ?? {}) as Partial<AnswerDetails>;
    const [first, ...rest] = Array.isArray(message.content) ? message.content : [];
    return typeof root === "string" && first?.type === "text"
      ? { message, index, root, summary, text: first.text, rest }
      : [];
  });
  const shorter = answers.length > 0 ? await core.omitRepeats(answers) : [];
  const sent = answers.map(({ text, summary, message }, at) => ({
    whole: text,
    sent: shorter[at] ?? text,
    key: `${"toolCallId" in message ? message.toolCallId : ""} ${summary}`,
  }));
  if (!shorter.some(Boolean)) return { sent };
  const changed = [...messages];
  answers.forEach(({ message, index, rest }, at) => {
    const text = shorter[at];
    if (text) changed[index] = { ...message, content: [{ type: "text", text }, ...rest] };
  });
  return { messages: changed, sent };
}

/** A later extension may have dropped or cut what a pointer refers to. Answers after such a gap go whole again. */
export function mendPointers(payload: unknown, answers: Sent): unknown {
  const lengths = new Set(answers.map(({ sent }) => sent.length));
  const places: [Holder, string][] = [];
  const visit = (holder: unknown): void => {
    if (!holder || typeof holder !== "object" || ArrayBuffer.isView(holder)) return;
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === "string" && lengths.has(value.length)) places.push([holder as Holder, key]);
      else visit(value);
    }
  };
  visit(payload);
  let hasGap = false;
  for (const answer of answers) {
    const at = places.findIndex(([holder, key]) => holder[key] === answer.sent);
    const [place] = at < 0 ? [] : places.splice(at, 1);
    hasGap ||= !place;
    if (hasGap && place) place[0][place[1]] = answer.sent = answer.whole;
  }
  return payload;
}
