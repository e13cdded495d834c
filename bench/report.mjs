// The figures as Markdown. A measure's result has a `table`, and perhaps `targets`, a `chart` and `headlines`.
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem } from "node:os";
import { join } from "node:path";
import { PI, ROOT } from "../__test__/support/programs.mjs";
import { ADAPTER_VERSION, CODEGRAPH_VERSION } from "./projects.mjs";
import { number, quantile } from "./statistics.mjs";

export const markdownTable = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
const on = (title, project) => (project ? `${title}, ${project.name} project` : title);

function thisRun() {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  return (
    `${new Date().toISOString().slice(0, 10)}: ${cpus()[0].model}, ${availableParallelism()} cores, ` +
    `${number(totalmem() / 2 ** 30)} GiB, Linux ${release().match(/^\d+\.\d+/)} on ${process.arch}. ` +
    `Node ${process.versions.node}, pi ${PI.version}, codegraph ${CODEGRAPH_VERSION}, ` +
    `pi-mcp-adapter ${ADAPTER_VERSION}, pi-codegraph-native ${version}.`
  );
}

/** A result as plain data, which can be kept. */
export function recordOf(name, { contenders }, { targets, table, headlines = {}, chart }, project, rounds) {
  const cells = (cell) => Object.fromEntries(contenders.map((contender) => [contender.name, cell(contender)]));
  const bar = (contender) => ({
    name: contender.name,
    isOurs: contender.isOurs,
    quartiles: [0.25, 0.5, 0.75].map((share) => Number(quantile(chart.values(contender), share).toFixed(1))),
  });
  return {
    name,
    run: thisRun(),
    project: project && { name: project.name, files: project.files, lines: project.lines },
    rounds,
    targets,
    table,
    headlines: Object.fromEntries(Object.entries(headlines).map(([key, cell]) => [key, cells(cell)])),
    chart: chart && { title: on(chart.title, project), unit: chart.unit, bars: chart.contenders.map(bar) },
  };
}

function circumstances(records) {
  const runs = [...Map.groupBy(records, ({ run }) => run)].map(
    ([run, own]) => `- ${[...new Set(own.map(({ name }) => `\`${name}\``))].join(", ")}, on ${run}`,
  );
  const projects = records.flatMap(({ project: it }) =>
    it ? `- The ${it.name} project has ${number(it.files)} files and ${number(it.lines)} lines.` : [],
  );
  return [...runs, ...new Set(projects)].join("\n");
}

export const TARGETS_HEAD = ["Measure", "Project", "Target", "Measured", "Verdict"];
export const targetsIn = (records) =>
  records.flatMap(({ targets = [], project }) =>
    targets.map(({ measure, target, measured, verdict }) => [measure, project?.name ?? "", target, measured, verdict]),
  );

export function figures(records) {
  const targets = targetsIn(records);
  const tables = records.flatMap(({ table: { title, head, rows }, project, rounds }) => [
    `## ${on(title, project)} (${rounds} ${rounds === 1 ? "round" : "rounds"})`,
    markdownTable(head, rows),
  ]);
  const verdicts = targets.length > 0 ? ["## Targets", markdownTable(TARGETS_HEAD, targets)] : [];
  return [circumstances(records), ...verdicts, ...tables].join("\n\n");
}
