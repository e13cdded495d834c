// Each module that is imported here costs pi's start-up half a millisecond. The rest load on first use.
import {
  type ContextEvent,
  type ContextWithSystemEvent,
  type ExtensionAPI,
  type ExtensionContext,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import type { AutocompleteProvider } from "@earendil-works/pi-tui";
import { isNews, loadNative } from "../addon.ts";
import type { Sent } from "../repeats.ts";
import { COMMAND_DESCRIPTION, PiSession } from "../session.ts";
import { render } from "../tools.ts";

const guidance = () => import("../guidance.ts");
const repeats = () => import("../repeats.ts");
const steps = () => import("../steps.ts");

function textOf(input: object, name: "path" | "command"): string | undefined {
  const value = ((input ?? {}) as Record<string, unknown>)[name];
  return typeof value === "string" ? value : undefined;
}

function suggesting(session: PiSession): (current: AutocompleteProvider) => AutocompleteProvider {
  return (current) => ({
    triggerCharacters: current.triggerCharacters,
    getSuggestions: async (...asked) => (await import("../mentions.ts")).withSymbols(current, session.core, ...asked),
    applyCompletion: (...args) => current.applyCompletion(...args),
    shouldTriggerFileCompletion: (...args) => current.shouldTriggerFileCompletion?.(...args) ?? true,
  });
}

export default function (pi: ExtensionAPI): void {
  const native = loadNative();
  if (native instanceof Error) {
    pi.on("session_start", (_event, ctx) => {
      if (ctx.hasUI && isNews(native.message)) ctx.ui.notify(native.message, "warning");
    });
    return;
  }
  const session = new PiSession(pi, native);
  /** pi 0.87 and later have a hook that runs after every extension's `context`, and take messages at a turn's end. */
  let hasLateHooks = false;
  /** For an older pi: the step's calls that have given no result yet, and those that have but have not ended. */
  const calls = { open: 0, ending: 0 };
  let pointed: Sent = [];
  let hasSuggestions = false;
  let activeBeforeTree: string[] = [];

  pi.on("session_start", (_event, ctx) => {
    if (ctx.hasUI && !hasSuggestions) ctx.ui.addAutocompleteProvider?.(suggesting(session));
    hasSuggestions = true;
    return session.refresh(ctx, "session");
  });

  pi.on("session_before_tree", () => {
    activeBeforeTree = pi.getActiveTools();
  });
  pi.on("session_tree", () => {
    session.tools.reclaim(activeBeforeTree);
    session.update();
  });

  const definitionsIn = async (prompt: string | undefined) => {
    const found = prompt?.includes("@") && (await session.core.expandMentions(prompt).catch(() => null));
    const content = found ? [{ type: "text" as const, text: found.text }] : [];
    return found ? { customType: "codegraph", content, display: true, details: found.details } : undefined;
  };

  pi.on("before_agent_start", async (event, ctx) => {
    const wereActive = pi.getActiveTools();
    const [{ hasSections, withGuidance }] = await Promise.all([guidance(), session.refresh(ctx, "prompt")]);
    hasLateHooks = hasSections(event) && !/^0\.8[0-6]\./.test(VERSION);
    const isSelected = (name: string): boolean =>
      !hasSections(event) || !wereActive.includes(name) || event.systemPromptOptions.selectedTools.includes(name);
    const write = (): string | null => session.core.guidance(pi.getActiveTools().filter(isSelected));
    const guided = withGuidance(event, write);
    return { ...guided, message: await definitionsIn("prompt" in event ? event.prompt : undefined) };
  });

  // A message that is typed while the model works begins no run of its own.
  pi.on("input", async ({ text, streamingBehavior }) => {
    const message = streamingBehavior && (await definitionsIn(text));
    if (message) pi.sendMessage(message, { triggerTurn: false });
  });
  pi.registerMessageRenderer("codegraph", (...args) => render().mentioned(native.addon, ...args));

  const shorten = async ({ messages }: ContextEvent | ContextWithSystemEvent) => {
    const shorter = await (await repeats()).withoutRepeats(messages, session.core);
    session.tools.noteSent(shorter.sent);
    pointed = shorter.messages ? shorter.sent : [];
    return shorter.messages && { messages: shorter.messages };
  };
  pi.on("context", (event) => (hasLateHooks ? undefined : shorten(event)));
  pi.on("context_with_system", shorten);
  pi.on("before_provider_request", async ({ payload }) => {
    const answers = pointed.splice(0);
    return answers.length > 0 ? (await repeats()).mendPointers(payload, answers) : undefined;
  });

  pi.on("message_update", ({ assistantMessageEvent: update }) => {
    const part = update.type === "toolcall_start" ? update.partial.content[update.contentIndex] : undefined;
    if (part?.type === "toolCall") session.core.anticipate(part.name);
  });

  pi.on("tool_execution_start", (call) =>
    session.core.toolStarted(call.toolCallId, call.toolName, call.parentToolCallId),
  );
  pi.on("tool_execution_end", (call) => {
    session.core.toolEnded(call.toolCallId, call.toolName);
    // A call that was blocked or malformed ends with no result.
    if (calls.ending > 0) calls.ending--;
    else calls.open--;
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    Object.assign(calls, { open: message.content.filter(({ type }) => type === "toolCall").length, ending: 0 });
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const ready = session.core.beforeTool(toolName, textOf(input, "path"), textOf(input, "command"));
    await (await steps()).untilEsc(session.core, ready, ctx);
  });

  const noteOnStep = async (ctx: ExtensionContext) => {
    const note = session.core.afterStep();
    const { untilEsc, messageOf } = await steps();
    return untilEsc(session.core, note, ctx).then((found) => found && messageOf(found));
  };

  pi.on("tool_result", async (result, ctx) => {
    session.core.toolFinished(result.toolName, textOf(result.input, "path"));
    calls.ending++;
    const note = --calls.open === 0 && !hasLateHooks && (await noteOnStep(ctx));
    if (!note) return undefined;
    if (ctx.hasUI) ctx.ui.notify(note.content, "info");
    const content = [...result.content, { type: "text" as const, text: note.content }];
    return { content, structuredContent: result.structuredContent };
  });

  pi.on("turn_end", async ({ entries }, ctx) => {
    const note = await noteOnStep(ctx);
    if (note && entries) return { entries: [...entries, { type: "custom_message", ...note }] };
    if (note) pi.sendMessage(note, { triggerTurn: false });
    return undefined;
  });
  pi.registerMessageRenderer("codegraph-note", (...args) => render().note(native.addon, ...args));

  const afterRun = (_event: unknown, ctx: ExtensionContext): void => {
    const line = session.core.afterRun();
    if (line && ctx.hasUI) ctx.ui.notify(line, "warning");
  };
  pi.on("agent_end", (event, ctx) => (hasLateHooks ? undefined : afterRun(event, ctx)));
  pi.on("agent_settled", afterRun);

  pi.on("session_shutdown", ({ reason }) => session.close(reason === "quit"));

  pi.registerEntryRenderer?.("codegraph-command", (...args) => render().commandResult(native.addon, ...args));
  pi.registerCommand("codegraph", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: (line) =>
      /\S\s/.test(line) ? session.core.completeArgument(line).catch(() => null) : native.addon.completions(line),
    handler: (line, ctx) => session.runCommand(line, ctx),
  });
}
