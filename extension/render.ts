import {
  getLanguageFromPath,
  highlightCode,
  type Theme,
  type ToolDefinition,
  type ToolRenderers,
} from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { AnswerDetails, Block } from "../index.js";
import type { Addon } from "./addon.ts";

/** The first of these that a call has is its question. */
const QUESTION_ARGUMENTS = ["query", "symbol", "file", "path", "pattern"];

const EDIT_NOTE = /^\[(Likely tests: |.*\. Not yet edited: )/;

export type Renderers = Required<Pick<ToolDefinition, "renderCall" | "renderResult">>;

export function renderers(tool: string, addon: Addon): Renderers {
  return {
    renderCall(args, ...rest) {
      // oh-my-pi passes options before the theme.
      const theme = rest.find((candidate) => (candidate as Partial<Theme>)?.fg) as Theme;
      const given = (args ?? {}) as Record<string, unknown>;
      const question = QUESTION_ARGUMENTS.map((name) => given[name]).find(Boolean) ?? "";
      const title = theme.fg("toolTitle", theme.bold(tool.replace("_explore", "").replace("_", " ")));
      const project = given.projectPath ? theme.fg("muted", ` in ${addon.oneLine(String(given.projectPath))}`) : "";
      const line = `${title} ${theme.fg("accent", addon.oneLine(String(question)))}${project}`;
      return rest[1]?.expanded ? lines((width) => wrapTextWithAnsi(line, width)) : oneRow(line);
    },

    renderResult({ content, details }, { expanded, isPartial }, theme) {
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      if (isPartial) return oneRow(theme.fg("warning", addon.oneLine(text)));
      const { summary, warning } = (details ?? {}) as Partial<AnswerDetails>;
      const flag = warning ? theme.fg("warning", `⚠ ${addon.oneLine(String(warning))} · `) : "";
      // Only errors come with no summary.
      const heading = summary ? flag + theme.fg("muted", addon.oneLine(String(summary))) : undefined;
      if (!expanded) return oneRow(heading ?? theme.fg("error", addon.oneLine(text.slice(0, 500))));
      const blocks = addon.layout(text);
      return lines((width) => [
        ...(heading ? [...wrapTextWithAnsi(heading, width), ""] : []),
        ...blocks.flatMap((block) => paint(block, theme, width)),
      ]);
    },
  };
}

/** pi's own drawing of `edit` and `write` leaves their text out, and our note with it. */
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
      const wrap = (row: string, width: number): string[] => wrapTextWithAnsi(paintRow(row), Math.max(2, width - 2));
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

function paint({ text, file, firstLine = 1 }: Block, theme: Theme, width: number): string[] {
  if (!file) return text.split("\n").flatMap((line) => wrapTextWithAnsi(theme.fg("toolOutput", line), width));
  const code = highlightCode(text, getLanguageFromPath(file));
  const gutter = String(firstLine + code.length - 1).length;
  return code.flatMap((line, index) =>
    wrapTextWithAnsi(line, Math.max(2, width - gutter - 1)).map((piece, row) => {
      const number = String(row === 0 ? firstLine + index : "").padStart(gutter);
      return `${theme.fg("dim", number)} ${piece}`;
    }),
  );
}

function oneRow(line: string): Component {
  return lines(() => [line]);
}

/** pi draws on every frame and stops on a line wider than the terminal, so lines are cut once and kept. */
function lines(make: (width: number) => string[]): Component {
  let kept: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (kept?.width !== width) kept = { width, lines: make(width).map((line) => truncateToWidth(line, width, "…")) };
      return kept.lines;
    },
    invalidate() {
      kept = undefined;
    },
  };
}
