import type { Session } from "../index.js";
import { type Messages, shownIn } from "./context.ts";

type Holder = Record<string, unknown>;

/** The answers and reads of one request, in order. */
export type Sent = { whole: string; sent: string; key: string }[];

/** The messages of one request, with pointers for repeated source. The stored ones are not touched. */
export async function withoutRepeats(messages: Messages, core: Session): Promise<{ messages?: Messages; sent: Sent }> {
  const shown = shownIn(messages);
  // Nothing can point to a read that comes after the last answer.
  while (shown.at(-1)?.readFrom) shown.pop();
  const shorter = shown.length > 0 ? await core.omitRepeats(shown) : [];
  const changed = [...messages];
  const sent = shown.map(({ index, text: whole, summary }, at) => {
    const [message, text] = [messages[index] as Extract<Messages[number], { role: "toolResult" }>, shorter[at]];
    if (text) changed[index] = { ...message, content: [{ type: "text", text }, ...message.content.slice(1)] };
    return { whole, sent: text ?? whole, key: `${message.toolCallId ?? ""} ${summary}` };
  });
  return { messages: shorter.some(Boolean) ? changed : undefined, sent };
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
