// It takes pi's functions from its loader. On Node 20, an import of them here would compile all of pi again.
import type * as Pi from "@earendil-works/pi-coding-agent";
import type { EntryRenderer, MessageRenderer, Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";
import type { Component } from "@earendil-works/pi-tui";
import type { AnswerDetails, Block, NoteDetails } from "../index.js";
import type { Addon } from "./addon.ts";
import type { CommandResult } from "./command.ts";

type Host = Pick<typeof Pi, "getLanguageFromPath" | "highlightCode"> &
  Pick<typeof Tui, "truncateToWidth" | "wrapTextWithAnsi">;
export const host = {} as Host;

/** The first of these that a call has is its question. */
const QUESTION_ARGUMENTS = ["query", "names", "symbol", "file", "path", "pattern"];

/** A command's result of more rows is folded to its first few, and to its verdict if it ends with one. */
const MOST_ROWS = 20;
const FOLDED_ROWS = 6;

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

/** What `/codegraph` has answered. */
export function commandResult(addon: Addon, ...[{ data }, { expanded }, theme]: Parameters<EntryRenderer>): Component {
  const { line = "", text = "", isWarning } = (data ?? {}) as Partial<CommandResult>;
  const title = theme.fg(isWarning ? "warning" : "toolTitle", theme.bold(`${isWarning ? "⚠ " : ""}/codegraph`));
  const heading = `${title} ${theme.fg("accent", addon.oneLine(String(line)))}`;
  return lines((width) => {
    const rows = addon.layout(String(text)).flatMap((block) => paint(block, theme, width));
    if (expanded || rows.length <= MOST_ROWS) return [heading, ...rows];
    const verdict = /^(check|uses)/.test(String(line)) ? String(text).trimEnd().split("\n").slice(-1) : [];
    const last = verdict.flatMap((it) => paint({ text: addon.oneLine(it) }, theme, width));
    const hidden = theme.fg("muted", `… ${rows.length - FOLDED_ROWS} more rows, which Ctrl+O opens`);
    return [heading, ...rows.slice(0, FOLDED_ROWS), hidden, ...last];
  });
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
