// Keeps each measure's latest result, and writes the pages' figures from all that is kept.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../__test__/support/programs.mjs";
import { drawChart } from "./chart.mjs";
import { ADAPTER, BUILT_IN, OURS } from "./contenders.mjs";
import { figures, markdownTable, TARGETS_HEAD, targetsIn } from "./report.mjs";
import { WITHIN_NOISE } from "./statistics.mjs";

const KEPT = join(ROOT, "bench/results.jsonl");
const BLOCK = /(?<=<!-- figures: begin -->\n).*(?=<!-- figures: end -->)/s;
const PREFACE = `# All the figures

\`npm run bench -- --write\` makes this page. [The benchmark](benchmark.md) has the method.

![Characters, start-up, memory, first answers and leftover processes of each contender](benchmark.svg)

Each figure is a median. Brackets hold the quartiles or, under Targets, the median's 95% confidence interval (the whole
range, below nine rounds). "Within noise" means that the interval includes the target or, for a difference, zero.`;

/** Each list of words has one for each of these. */
const READMES = ["README.md", "README.zh.md"];
const NOISE = ["too small to measure", "小到测不出"];
const COLUMNS = [
  [OURS, "This extension", "本扩展"],
  [BUILT_IN, "codegraph through pi's MCP", "codegraph + pi 内置 MCP"],
  [ADAPTER, "codegraph through pi-mcp-adapter", "codegraph + pi-mcp-adapter"],
];
const ROWS = {
  edits: ["Right answers from the index just after an edit", "修改后立即向索引提问，答对的次数"],
  warm: ["First answer, with codegraph already running", "首个回答，codegraph 已在运行"],
  startup: ["Added to pi's start-up", "pi 启动增加的时间"],
  memory: ["Memory for a session, in pi + beside it", "每个会话的内存（pi 内 + pi 外）"],
  leftovers: ["Processes that a stuck server leaves when pi is killed", "pi 被强制结束后，卡住的服务器留下的进程数"],
};
/** The targets that head the benchmark's page. */
const LEADING = [
  /, kept out$/,
  /^(A model's recorded|Of those mistakes|Valid |Mended callers|`check` faster|Named definitions|Characters over)/,
  /^(First uses of a common|Whole on a quarter|Uses of a name, (warm|cold)|Eight names, all cold|Added to a step that changed one|Characters of notes)/,
  /^(Wrong answers|pi's start-up|Memory added to pi$|Processes left)/,
];

function compared(records, language) {
  const rows = Object.entries(ROWS).map(([key, labels]) => {
    const cells = records.find(({ headlines }) => headlines?.[key]).headlines[key];
    return [
      labels[language],
      ...COLUMNS.map(([{ name }]) => cells[name]?.replace(WITHIN_NOISE, NOISE[language]) ?? ""),
    ];
  });
  return markdownTable(["", ...COLUMNS.map(([, ...labels]) => labels[language])], rows);
}

function replaceFigures(name, text) {
  const page = readFileSync(join(ROOT, name), "utf8");
  if (!BLOCK.test(page)) throw new Error(`${name} has lost the comments that mark its figures.`);
  writeFileSync(
    join(ROOT, name),
    page.replace(BLOCK, () => `\n${text}\n\n`),
  );
}

/** `order` is that of the measures' names. */
export function publish(fresh, order) {
  const isReplaced = ({ name, project }) =>
    fresh.some((record) => record.name === name && record.project?.name === project?.name);
  const kept = readFileSync(KEPT, "utf8").trim().split("\n").map(JSON.parse);
  const records = [...kept.filter((record) => !isReplaced(record)), ...fresh];
  records.sort((left, right) => order.indexOf(left.name) - order.indexOf(right.name));
  writeFileSync(KEPT, records.map((record) => `${JSON.stringify(record)}\n`).join(""));

  writeFileSync(join(ROOT, "docs/figures.md"), `${PREFACE}\n\n${figures(records)}\n`);
  writeFileSync(join(ROOT, "docs/benchmark.svg"), drawChart(records.flatMap(({ chart }) => chart ?? [])));
  const leading = LEADING.flatMap((pattern) => targetsIn(records).filter(([measure]) => pattern.test(measure)));
  replaceFigures("docs/benchmark.md", markdownTable(TARGETS_HEAD, leading));
  for (const [language, name] of READMES.entries()) replaceFigures(name, compared(records, language));
}
