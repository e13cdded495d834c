// It takes pi's functions from its loader. On Node 20, an import of them here would compile all of pi again.
import type * as Pi from "@earendil-works/pi-coding-agent";
import type { MessageRenderer, Theme, ToolDefinition, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";
import type { Component } from "@earendil-works/pi-tui";
import type { AnswerDetails, Block, NoteDetails } from "../index.js";
import type { Addon } from "./addon.ts";

type Host = Pick<typeof Pi, "getLanguageFromPath" | "highlightCode"> &
  Pick<typeof Tui, "truncateToWidth" | "wrapTextWithAnsi">;
export const host = {} as Host;

/** The first of these that a call has is its question. */
const QUESTION_ARGUMENTS = ["query", "names", "symbol", "file", "path", "pattern"];

const EDIT_NOTE = /^\[(Likely tests: |.*\. Not yet edited: )/;

export type Renderers = Required<Pick<ToolDefinition, "renderCall" | "renderResult">>;

export function renderers(tool: string, addon: Addon, sentLength: (key: string) => number | undefined): Renderers {
  return {
    renderCall(args, ...rest) {
      // oh-my-pi passes options before the theme.
      const theme = rest.find((candidate) => (candidate as Partial<Theme>)?.fg) as Theme;
      const given = (args ?? {}) as Record<string, unknown>;
      const question = [QUESTION_ARGUMENTS.map((name) => given[name]).find(Boolean) ?? ""].flat().join(", ");
      const title = theme.fg("toolTitle", theme.bold(tool.replace("_explore", "").replace("_", " ")));
      const project = given.projectPath ? theme.fg("muted", ` in ${addon.oneLine(String(given.projectPath))}`) : "";
      const line = `${title} ${theme.fg("accent", addon.oneLine(String(question)))}${project}`;
      return rest[1]?.expanded ? lines((width) => host.wrapTextWithAnsi(line, width)) : oneRow(line);
    },

    renderResult({ content, details }, { expanded, isPartial }, theme, context) {
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      if (isPartial) return oneRow(theme.fg("warning", addon.oneLine(text)));
      const { summary, warning } = (details ?? {}) as Partial<AnswerDetails>;
      const flag = warning ? theme.fg("warning", `⚠ ${addon.oneLine(String(warning))} · `) : "";
      // Only errors come with no summary.
      if (!summary && !expanded) return oneRow(theme.fg("error", addon.oneLine(text.slice(0, 500))));
      // Pointers go in after the result is first drawn.
      const length = (): number => sentLength(`${context?.toolCallId} ${summary}`) ?? text.length;
      const sized = (): string => String(summary).replace(/^[\d.]+ KB/, `${(length() / 1024).toFixed(1)} KB`);
      const heading = (): string => flag + theme.fg("muted", addon.oneLine(sized()));
      if (!expanded) return lines(() => [heading()], length);
      const blocks = addon.layout(text);
      return lines(
        (width) => [
          ...(summary ? [...host.wrapTextWithAnsi(heading(), width), ""] : []),
          ...blocks.flatMap((block) => paint(block, theme, width)),
        ],
        length,
      );
    },
  };
}

/** Stored sessions have notes in the results of `edit` and `write`, whose text pi's own drawing leaves out. */
export function withEditNote(own: ToolRenderers | undefined, addon: Addon): ToolRenderers | undefined {
  const renderOwn = own?.renderResult;
  if (!renderOwn) return own;
  return {
    ...own,
    renderResult(result, options, theme, context) {
      const lastComponent = (context.lastComponent as { inner?: Component })?.inner ?? context.lastComponent;
      const inner = renderOwn(result, options, theme, { ...context, lastComponent });
      const texts = result.content.slice(1).map((part) => (part.type === "text" ? part.text : ""));
      const note = texts.find((text) => EDIT_NOTE.test(text));
      if (!note) return inner;
      const rows = note.slice(1, -1).split("\n");
      const paintRow = (row: string): string =>
        theme.fg(row.startsWith("Likely") ? "muted" : "warning", addon.oneLine(row));
      const indent = own.renderShell === "self" ? " " : "";
      const wrap = (row: string, width: number): string[] =>
        host.wrapTextWithAnsi(paintRow(row), Math.max(2, width - 2));
      const shown = lines((width) => rows.flatMap((row) => wrap(row, width)).map((line) => indent + line));
      return {
        inner,
        render: (width: number) => [...inner.render(width), ...shown.render(width)],
        invalidate() {
          inner.invalidate();
          shown.invalidate();
        },
      };
    },
  };
}

/** The definitions that came with a prompt. */
export function mentioned(
  addon: Addon,
  ...[{ content, details }, { expanded }, theme]: Parameters<MessageRenderer>
): Component {
  const summary = addon.oneLine(String((details as Partial<AnswerDetails> | undefined)?.summary ?? ""));
  const heading = ` ${theme.fg("toolTitle", theme.bold("codegraph"))} ${theme.fg("muted", `attached ${summary}`)}`;
  if (!expanded) return oneRow(heading);
  const text =
    typeof content === "string" ? content : content.map((part) => ("text" in part ? part.text : "")).join("");
  return lines((width) => [heading, ...addon.layout(text).flatMap((block) => paint(block, theme, width))]);
}

export function leads(
  addon: Addon,
  ...[{ content, details }, { expanded }, theme]: Parameters<MessageRenderer>
): Component {
  const title = ` ${theme.fg("toolTitle", theme.bold("codegraph"))}`;
  const muted = (text: unknown): string => theme.fg("muted", addon.oneLine(String(text)));
  const files = [(details as { files?: unknown } | undefined)?.files].flat();
  if (!expanded) return oneRow(`${title} ${muted(`guesses ${files.join(", ")}`)}`);
  const rows = String(content).split("\n").slice(1);
  const wrap = (row: string, width: number): string[] => host.wrapTextWithAnsi(` ${muted(row)}`, width);
  return lines((width) => [`${title} ${muted("guesses")}`, ...rows.flatMap((row) => wrap(row, width))]);
}

/** What a step has broken. */
export function note(
  addon: Addon,
  ...[{ content, details }, { expanded }, theme]: Parameters<MessageRenderer>
): Component {
  const { summary, isWarning } = (details ?? {}) as Partial<NoteDetails>;
  const title = ` ${theme.fg("toolTitle", theme.bold("codegraph"))}`;
  const painted = (text: unknown): string =>
    ` ${theme.fg(isWarning ? "warning" : "muted", addon.oneLine(String(text)))}`;
  const rows = String(content)
    .replace(/^\[codegraph: |\]$/g, "")
    .split("\n");
  if (!expanded) return oneRow(title + painted(summary ?? rows[0]));
  return lines((width) => [title, ...rows.flatMap((row) => host.wrapTextWithAnsi(painted(row), width))]);
}

function paint({ text, file, firstLine = 1 }: Block, theme: Theme, width: number): string[] {
  if (!file) return text.split("\n").flatMap((line) => host.wrapTextWithAnsi(theme.fg("toolOutput", line), width));
  const code = host.highlightCode(text, host.getLanguageFromPath(file));
  const gutter = String(firstLine + code.length - 1).length;
  return code.flatMap((line, index) =>
    host.wrapTextWithAnsi(line, Math.max(2, width - gutter - 1)).map((piece, row) => {
      const number = String(row === 0 ? firstLine + index : "").padStart(gutter);
      return `${theme.fg("dim", number)} ${piece}`;
    }),
  );
}

function oneRow(line: string): Component {
  return lines(() => [line]);
}

/** pi draws on every frame and stops on a line wider than the terminal, so lines are cut once and kept. */
function lines(make: (width: number) => string[], version: () => number = () => 0): Component {
  let kept: { width: number; version: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (kept?.width !== width || kept.version !== version()) {
        kept = { width, version: version(), lines: make(width).map((line) => host.truncateToWidth(line, width, "…")) };
      }
      return kept.lines;
    },
    invalidate() {
      kept = undefined;
    },
  };
}
