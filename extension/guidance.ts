import type { BeforeAgentStartEvent, BeforeAgentStartEventResult } from "@earendil-works/pi-coding-agent";

export function hasSections(event: BeforeAgentStartEvent): boolean {
  return event.systemPromptOptions?.sections !== undefined;
}

/** A section keeps the provider's prompt cache; other hosts get the text at the end of the prompt. */
export function withGuidance(
  event: BeforeAgentStartEvent,
  write: () => string | null,
): BeforeAgentStartEventResult | undefined {
  const guidance = write();
  if (!guidance) return undefined;
  // Sections do not reach the model once another extension has replaced the whole prompt.
  if (hasSections(event) && event.systemPromptOptions.forceSystemPrompt === undefined) {
    const { sections } = event.systemPromptOptions;
    // pi reads it after every extension has run, and a later one may take our tools away.
    Object.defineProperty(sections, "codegraph", {
      enumerable: true,
      configurable: true,
      get() {
        try {
          return write() ?? "";
        } catch {
          return guidance;
        }
      },
      set: (value) => Object.defineProperty(sections, "codegraph", { value, writable: true }),
    });
    return undefined;
  }
  const section = `<codegraph>\n${guidance}\n</codegraph>`;
  const prompt: string | string[] = event.systemPrompt;
  // oh-my-pi keeps the prompt as a list of parts.
  return { systemPrompt: (Array.isArray(prompt) ? [...prompt, section] : `${prompt}\n\n${section}`) as string };
}
