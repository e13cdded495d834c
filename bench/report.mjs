// The figures as Markdown. A measure's result has `targets`, a `table`, and perhaps a `chart`.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem } from "node:os";
import { join } from "node:path";
import { PI, ROOT } from "../__test__/support/programs.mjs";
import { drawChart } from "./chart.mjs";
import { ADAPTER_VERSION, CODEGRAPH_VERSION } from "./projects.mjs";
import { number } from "./statistics.mjs";

const PAGE = join(ROOT, "docs/benchmark.md");
const BLOCK = /(?<=<!-- figures: begin -->\n).*(?=<!-- figures: end -->)/s;

const markdownTable = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
const on = (title, project) => (project ? `${title}, ${project.name} project` : title);

function circumstances(results) {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const projects = new Set(results.flatMap(({ project }) => project ?? []));
  return [
    `Measured on ${new Date().toISOString().slice(0, 10)}: ${cpus()[0].model}, ${availableParallelism()} cores, ` +
      `${number(totalmem() / 2 ** 30)} GiB, Linux ${release().match(/^\d+\.\d+/)} on ${process.arch}.`,
    `Node ${process.versions.node}, pi ${PI.version}, codegraph ${CODEGRAPH_VERSION}, ` +
      `pi-mcp-adapter ${ADAPTER_VERSION}, pi-codegraph-native ${version}.`,
    ...[...projects].map(
      ({ name, files, lines }) => `The ${name} project has ${files} files and ${number(lines)} lines.`,
    ),
  ].join("\n");
}

export function figures(results) {
  const targets = results.flatMap(({ targets = [], project }) =>
    targets.map(({ measure, target, measured, verdict }) => [measure, project?.name ?? "", target, measured, verdict]),
  );
  const tables = results.flatMap(({ table: { title, head, rows }, project, rounds }) => [
    `### ${on(title, project)} (${rounds} ${rounds === 1 ? "round" : "rounds"})`,
    markdownTable(head, rows),
  ]);
  const verdicts = ["### Targets", markdownTable(["Measure", "Project", "Target", "Measured", "Verdict"], targets)];
  return [circumstances(results), ...(targets.length > 0 ? verdicts : []), ...tables].join("\n\n");
}

export function publish(results) {
  const page = readFileSync(PAGE, "utf8");
  if (!BLOCK.test(page)) throw new Error(`${PAGE} has lost the comments that mark its figures.`);
  writeFileSync(
    PAGE,
    page.replace(BLOCK, () => `\n${figures(results)}\n\n`),
  );
  const panels = results.flatMap(({ chart, project }) => (chart ? { ...chart, title: on(chart.title, project) } : []));
  writeFileSync(join(ROOT, "docs/benchmark.svg"), drawChart(panels));
}
