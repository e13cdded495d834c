import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Note, Session } from "../index.js";

/** Waits for the step's work, until Esc. */
export async function untilEsc<T>(core: Session, work: Promise<T>, { signal }: ExtensionContext): Promise<T> {
  const cancel = (): void => core.cancelStep();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  return work.finally(() => signal?.removeEventListener("abort", cancel));
}

interface NoteMessage {
  customType: string;
  content: string;
  display: boolean;
  details: Note["details"];
}

export function messageOf({ text, details }: Note): NoteMessage {
  return { customType: "codegraph-note", content: text, display: true, details };
}
