// What the model's context holds, as the addon takes it.
import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import type { AnswerDetails, SentAnswer } from "../index.js";

export type Messages = ContextEvent["messages"];
type Arguments = { path?: unknown; offset?: unknown };
export type Shown = SentAnswer & { index: number; summary: string };

/** Our answers and the results of `read`, in order. */
export function shownIn(messages: Messages): Shown[] {
  const calls = new Map<string, Arguments | undefined>();
  const shown: Shown[] = [];
  messages.forEach((message, index) => {
    if (message.role === "assistant") {
      for (const part of message.content) if (part.type === "toolCall") calls.set(part.id, part.arguments);
    }
    if (message.role !== "custom" && (message.role !== "toolResult" || message.isError)) return;
    const source = message.role === "custom" ? message.customType : message.toolName;
    const { path, offset } = (message.role === "toolResult" && calls.get(message.toolCallId)) || {};
    const { root, summary = "" } = (message.details ?? {}) as Partial<AnswerDetails>;
    const [first, second] = Array.isArray(message.content) ? message.content : [];
    if (first?.type !== "text") return;
    if (source === "read" && typeof path === "string" && !second) {
      shown.push({ index, summary: "", root: path, text: first.text, readFrom: Math.max(1, Number(offset) || 1) });
    } else if (/^codegraph(_|$)/.test(source) && typeof root === "string") {
      shown.push({ index, summary, root, text: first.text });
    }
  });
  return shown;
}
