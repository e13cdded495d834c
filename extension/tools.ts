import {
  type ExtensionAPI,
  formatSize,
  getLanguageFromPath,
  highlightCode,
  type ToolDefinition,
  truncateHead,
} from "@earendil-works/pi-coding-agent";
import { truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Session, Tool } from "../index.js";
import type { Addon } from "./addon.ts";
import type * as Render from "./render.ts";
import type { Sent } from "./repeats.ts";

/** Drawing cannot wait for an `import()`. */
export function render(): typeof Render {
  const module: typeof Render = require("./render.ts");
  Object.assign(module.host, { getLanguageFromPath, highlightCode, truncateToWidth, wrapTextWithAnsi });
  return module;
}

/** The session that a tool's calls belong to. */
interface Owner {
  readonly core: Session;
  update(): void;
}

/** Our tools in pi's registry. pi cannot unregister a tool, so one that goes is made inactive. */
export class Tools {
  readonly #pi: ExtensionAPI;
  readonly #addon: Addon;
  readonly #session: Owner;
  readonly #registered = new Map<string, string>();
  /** Those that we turned off. The ones that the user turned off stay off. */
  readonly #withdrawn = new Set<string>();
  /** By each answer's id and summary: its length in the latest request, if pointers have shortened it. */
  #sentLengths = new Map<string, number>();
  #calls = 0;

  constructor(pi: ExtensionAPI, addon: Addon, session: Owner) {
    this.#pi = pi;
    this.#addon = addon;
    this.#session = session;
  }

  register(tools: Tool[]): void {
    for (const tool of tools) {
      const declaration = JSON.stringify(tool);
      if (this.#registered.get(tool.name) !== declaration) this.#pi.registerTool(this.#define(tool));
      this.#registered.set(tool.name, declaration);
    }
  }

  /** pi has set the active tools to those of some point in a transcript, which is no choice of the user's. */
  reclaim(names: string[] = [...this.#registered.keys()]): void {
    for (const name of names) if (this.#registered.has(name)) this.#withdrawn.add(name);
  }

  noteSent(answers: Sent): void {
    const shortened = answers.filter(({ whole, sent }) => sent !== whole);
    this.#sentLengths = new Map(shortened.map(({ key, sent }) => [key, sent.length]));
  }

  offer(tools: Tool[]): void {
    this.register(tools);
    const offered = tools.map(({ name }) => name);
    const active = this.#pi.getActiveTools();
    const going = active.filter((name) => this.#registered.has(name) && !offered.includes(name));
    const returning = offered.filter((name) => this.#withdrawn.delete(name) && !active.includes(name));
    for (const name of going) this.#withdrawn.add(name);
    if (going.length + returning.length > 0) {
      this.#pi.setActiveTools([...active.filter((name) => !going.includes(name)), ...returning]);
    }
  }

  #define({ name, description, inputSchema, isReadOnly }: Tool): ToolDefinition {
    const renderers = (): Render.Renderers =>
      render().renderers(name, this.#addon, (key) => this.#sentLengths.get(key));
    return {
      name,
      label: name.replace("_", " "),
      description,
      parameters: inputSchema,
      prepareArguments: (args) => withoutBlanks(name === "codegraph_show" ? withListOfNames(args) : args, inputSchema),
      annotations: { readOnlyHint: isReadOnly },
      // Without this, oh-my-pi does not declare an extension's tool to the model.
      ...{ loadMode: "essential" },
      renderCall: (...args) => renderers().renderCall(...args),
      renderResult: (...args) => renderers().renderResult(...args),
      execute: async (_toolCallId, args, signal, onUpdate) => {
        signal?.throwIfAborted();
        // Some providers give every tool call the same id.
        const id = String(++this.#calls);
        const { core } = this.#session;
        const cancel = (): void => core.cancel(id);
        let isRunning = true;
        const onWait = (text: string): void => {
          try {
            if (isRunning) onUpdate?.({ content: [{ type: "text", text }], details: undefined });
          } catch {
            // Thrown from here, it would be an uncaught exception in pi.
          }
        };
        signal?.addEventListener("abort", cancel);
        try {
          const { text, details } = await core.call(id, name, args, onWait);
          return { content: [{ type: "text", text: await withinOutputLimit(text, core) }], details };
        } catch (error) {
          throw new Error(await withinOutputLimit((error as Error).message, core));
        } finally {
          isRunning = false;
          signal?.removeEventListener("abort", cancel);
          this.#session.update();
        }
      },
    };
  }
}

/** Models fill in what they do not need with "" or null, which an older pi refuses for a number or a flag. */
function withoutBlanks(args: unknown, { required }: Tool["inputSchema"]): object {
  const isNeeded = (name: string): boolean => Array.isArray(required) && required.includes(name);
  return Object.fromEntries(Object.entries(args ?? {}).filter(([name, it]) => (it ?? "") !== "" || isNeeded(name)));
}

/** pi would refuse one name where a list is declared. */
function withListOfNames(args: unknown): object {
  const { names, ...others } = (args ?? {}) as { names?: unknown };
  return { ...others, names: [names ?? []].flat() };
}

async function withinOutputLimit(text: string, core: Session): Promise<string> {
  const head = truncateHead(text);
  if (!head.truncated) return text;
  const shown = `${head.outputLines} of ${head.totalLines} lines (${formatSize(head.outputBytes)} of ${formatSize(head.totalBytes)})`;
  try {
    return `${head.content}\n\n[Showing the first ${shown}. The whole answer is in ${await core.saveAnswer(text)}]`;
  } catch (error) {
    return `${head.content}\n\n[Showing the first ${shown}. The rest could not be saved: ${(error as Error).message}]`;
  }
}
