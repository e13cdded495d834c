// The figures as Markdown. A measure's result has `targets`, a `table`, and perhaps a `chart` and `headlines`.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem } from "node:os";
import { join } from "node:path";
import { PI, ROOT } from "../__test__/support/programs.mjs";
import { drawChart } from "./chart.mjs";
import { INTEGRATIONS } from "./contenders.mjs";
import { ADAPTER_VERSION, CODEGRAPH_VERSION } from "./projects.mjs";
import { number } from "./statistics.mjs";

const BLOCK = /(?<=<!-- figures: begin -->\n).*(?=<!-- figures: end -->)/s;

const READMES = ["README.md", "README.zh.md"];
/** The READMEs' table: a label for each of them. */
const HEADLINE_COLUMNS = [
  ["This extension", "本扩展"],
  ["pi's built-in MCP", "pi 内置 MCP"],
  ["pi-mcp-adapter", "pi-mcp-adapter"],
];
const HEADLINES = {
  processes: ["Processes per session, beside codegraph's daemon", "每个会话的进程数（不含 codegraph 守护进程）"],
  memory: ["Memory per session, in pi + outside it", "每个会话的内存（pi 内 + pi 外）"],
  startup: ["Added to pi's start-up (noisy)", "pi 启动增加的时间（噪声较大）"],
  warm: ["First answer, daemon up", "首个回答，守护进程已在运行"],
  typist: [
    'First answer, nothing running, after 5 s of typing (default / `"start": "session"`)',
    '首个回答，冷启动，输入耗时 5 秒（默认 / `"start": "session"`）',
  ],
  edits: ["Right answers just after an edit", "修改后立即提问，答对的次数"],
  editWait: ["The wait for that answer", "为此等待的时间"],
  repeats: ["Source lines sent twice", "重复发送的源码行"],
  leftovers: [
    "Processes that a stubborn server leaves after SIGKILL of pi",
    "pi 被 SIGKILL 后，拒不退出的服务器留下的进程数",
  ],
};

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

function headlines(results, language) {
  const rows = Object.entries(HEADLINES).map(([name, labels]) => {
    const cell = results.find((result) => result.headlines?.[name]).headlines[name];
    return [labels[language], ...INTEGRATIONS.map(cell)];
  });
  return markdownTable(["", ...HEADLINE_COLUMNS.map((labels) => labels[language])], rows);
}

function replaceFigures(name, text) {
  const page = readFileSync(join(ROOT, name), "utf8");
  if (!BLOCK.test(page)) throw new Error(`${name} has lost the comments that mark its figures.`);
  writeFileSync(
    join(ROOT, name),
    page.replace(BLOCK, () => `\n${text}\n\n`),
  );
}

export function publish(results) {
  replaceFigures("docs/benchmark.md", figures(results));
  for (const [language, name] of READMES.entries()) replaceFigures(name, headlines(results, language));
  const panels = results.flatMap(({ chart, project }) => (chart ? { ...chart, title: on(chart.title, project) } : []));
  writeFileSync(join(ROOT, "docs/benchmark.svg"), drawChart(panels));
}
