import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type SourceInfo,
} from "@earendil-works/pi-coding-agent";
import type { ForeignTool, Notice, Occasion, Session } from "../index.js";
import { isNews, type Native, reasonOf, state } from "./addon.ts";
import { Tools } from "./tools.ts";

export const COMMAND_DESCRIPTION = "Look up code, check your change, or build the CodeGraph index";

/** Keeps what pi shows and offers in step with the addon's session. */
export class PiSession {
  readonly #pi: ExtensionAPI;
  readonly #native: Native;
  readonly tools: Tools;
  #core?: Session;
  #ctx?: ExtensionContext;
  #footer?: string;

  constructor(pi: ExtensionAPI, native: Native) {
    this.#pi = pi;
    this.#native = native;
    this.tools = new Tools(pi, native.addon, this);
    // Subagent hosts and a redrawn transcript look for tools before any session starts. But pi's own command
    // refuses to start if two extensions have one tool at load, so there we first see who else is loaded.
    if (state().areNamesFree ?? process.title !== "pi") this.tools.register(native.addon.builtInTools());
  }

  /** Made on first use, since pi also loads extensions for commands that open no session. */
  get core(): Session {
    const { addon, tether, packageRoot } = this.#native;
    this.#core ??= new addon.Session(
      { agentDir: getAgentDir(), tether, packageRoot, env: { ...process.env } as Record<string, string> },
      updating(new WeakRef(this)),
    );
    return this.#core;
  }

  async refresh(ctx: ExtensionContext, occasion: Occasion): Promise<void> {
    const foreignTools = this.#foreignTools();
    // Some hosts keep one instance of an extension across sessions.
    if (!this.#ctx) this.#core = undefined;
    this.#ctx = ctx;
    state().areNamesFree = !foreignTools.some(({ name }) => name.startsWith("codegraph_"));
    await this.core.refresh(ctx.cwd, foreignTools, occasion, {
      isUnattended: !ctx.hasUI,
      isUntrusted: ctx.isProjectTrusted?.() === false,
      knownTools: this.#pi.getAllTools().map(({ name }) => name ?? ""),
    });
    if (occasion === "session") this.tools.reclaim();
    this.update();
  }

  update(): void {
    const ctx = this.#ctx;
    if (!ctx || isStale(ctx)) return;
    try {
      this.tools.offer(this.core.tools());
      if (!ctx.hasUI) return;
      const footer = this.core.footer() ?? undefined;
      if (footer !== this.#footer) ctx.ui.setStatus("codegraph", footer && paint(ctx, footer));
      this.#footer = footer;
      for (const notice of this.#native.addon.takeNotices()) this.#tell(notice);
    } catch (error) {
      // The addon calls this too, and from there a throw would be an uncaught exception in pi.
      const text = `pi-codegraph-native has hit a bug of its own: ${reasonOf(error)}. It carries on. Please report this.`;
      if (isNews(text)) this.#tell({ text, isWarning: true });
    }
  }

  async runCommand(line: string, ctx: ExtensionContext): Promise<void> {
    await this.refresh(ctx, "command");
    if (!ctx.hasUI) {
      const { runUnattended } = await import("./unattended.ts");
      return runUnattended(this.core, line, this.#pi.getActiveTools(), ctx, this.#native.addon);
    }
    const confirm = async (question: string, detail: string): Promise<boolean> =>
      Boolean(await ctx.ui.confirm(question, detail));
    const reply = this.core.command(line, this.#pi.getActiveTools(), confirm);
    // Only the terminal draws an entry, and only from a pi that has renderers for them.
    if (ctx.mode === "tui" && "registerEntryRenderer" in this.#pi) {
      await (await import("./command.ts")).keepOnScreen(this.#pi, ctx, this.#native.addon.oneLine(line), reply);
    } else {
      this.#tell(await reply);
    }
    this.update();
  }

  #tell({ text, isWarning }: Notice): void {
    try {
      this.#ctx?.ui.notify(text, isWarning ? "warning" : "info");
    } catch {
      // There is no other way to tell the user.
    }
  }

  close(isQuitting: boolean): void {
    if (this.#footer && !isQuitting) this.#ctx?.ui.setStatus("codegraph", undefined);
    this.#core?.close(isQuitting);
    this.#ctx = undefined;
    this.#footer = undefined;
  }

  #foreignTools(): ForeignTool[] {
    // Skills and prompt templates are listed as commands too.
    const commands = this.#pi.getCommands().filter(({ source }) => source !== "skill" && source !== "prompt");
    // Our command tells under which path pi knows us, which may be a file of the user's that imports us.
    const ours = commands.filter(({ description }) => description === COMMAND_DESCRIPTION);
    const all: { name?: string; sourceInfo?: SourceInfo }[] = [...this.#pi.getAllTools(), ...commands];
    return all.flatMap(({ name, sourceInfo }) => {
      if (!name || !sourceInfo || ours.some((command) => command.sourceInfo?.path === sourceInfo.path)) return [];
      return { name, source: sourceInfo.origin === "package" ? sourceInfo.source : sourceInfo.path };
    });
  }
}

/** A session that pi replaced without telling us throws on every use. */
function isStale(ctx: ExtensionContext): boolean {
  try {
    return ctx.cwd === undefined;
  } catch {
    return true;
  }
}

/** Weak, so that a session that never says goodbye can still be collected. */
function updating(session: WeakRef<PiSession>): () => void {
  return () => session.deref()?.update();
}

function paint(ctx: ExtensionContext, footer: string): string {
  // Over RPC the text goes to a program, which wants no colours.
  return process.stdout.isTTY ? ctx.ui.theme.fg("dim", footer) : footer;
}
