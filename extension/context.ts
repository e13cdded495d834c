// What the model's context holds, as the addon takes it.
import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import type { AnswerDetails, SentAnswer } from "../index.js";

export type Messages = ContextEvent["messages"];
type Arguments = { path?: unknown; offset?: unknown };
export type Shown = SentAnswer & { index: number; summary: string };

/** Our answers and the results of `read`, in order; and the files that tools or leads have named. */
export function shownIn(messages: Messages): { shown: Shown[]; paths: string[] } {
  const calls = new Map<string, Arguments | undefined>();
  const [shown, paths]: [Shown[], string[]] = [[], []];
  messages.forEach((message, index) => {
    if (message.role === "assistant") {
      for (const part of message.content) if (part.type === "toolCall") calls.set(part.id, part.arguments);
    }
    if (message.role !== "custom" && (message.role !== "toolResult" || message.isError)) return;
    const source = message.role === "custom" ? message.customType : message.toolName;
    const { path, offset } = (message.role === "toolResult" && calls.get(message.toolCallId)) || {};
    const { root, summary = "", files } = (message.details ?? {}) as Partial<AnswerDetails> & { files?: unknown };
    const [first, second] = Array.isArray(message.content) ? message.content : [];
    if (source === "codegraph-leads" && Array.isArray(files)) paths.push(...files.map(String));
    if (["read", "edit", "write"].includes(source) && typeof path === "string") paths.push(path);
    if (first?.type !== "text") return;
    if (source === "read" && typeof path === "string" && !second) {
      shown.push({ index, summary: "", root: path, text: first.text, readFrom: Math.max(1, Number(offset) || 1) });
    } else if (/^codegraph(_|$)/.test(source) && typeof root === "string") {
      shown.push({ index, summary, root, text: first.text });
    }
  });
  return { shown, paths };
}
