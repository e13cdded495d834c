// `npm run bench`: runs the measures and prints their figures. docs/benchmark.md has the method.
import { parseArgs } from "node:util";
import { PI } from "../__test__/support/programs.mjs";
import { alarms } from "./measures/alarms.mjs";
import { check } from "./measures/check.mjs";
import { cold } from "./measures/cold.mjs";
import { commits } from "./measures/commits.mjs";
import { commonNames } from "./measures/common-names.mjs";
import { edits } from "./measures/edits.mjs";
import { footprint } from "./measures/footprint.mjs";
import { leftovers } from "./measures/leftovers.mjs";
import { lookUps } from "./measures/look-ups.mjs";
import { mistakes } from "./measures/mistakes.mjs";
import { notes } from "./measures/notes.mjs";
import { oneByOne } from "./measures/one-by-one.mjs";
import { parsing } from "./measures/parsing.mjs";
import { patches } from "./measures/patches.mjs";
import { reach } from "./measures/reach.mjs";
import { references } from "./measures/references.mjs";
import { renames } from "./measures/renames.mjs";
import { sameCode } from "./measures/same-code.mjs";
import { shown, showTime } from "./measures/show.mjs";
import { stalls } from "./measures/stalls.mjs";
import { startup } from "./measures/startup.mjs";
import { steps } from "./measures/steps.mjs";
import { suggestions } from "./measures/suggestions.mjs";
import { tether } from "./measures/tether.mjs";
import { typist } from "./measures/typist.mjs";
import { warm } from "./measures/warm.mjs";
import { wide } from "./measures/wide.mjs";
import { working } from "./measures/working.mjs";
import { PROJECTS } from "./projects.mjs";
import { publish } from "./publish.mjs";
import { figures, recordOf } from "./report.mjs";
import { Stage } from "./stage.mjs";

/** `edits` changes its project, so it comes after the others that use one. */
const MEASURES = {
  sameCode,
  startup,
  footprint,
  warm,
  cold,
  typist,
  check,
  stalls,
  lookUps,
  suggestions,
  showTime,
  steps,
  renames,
  oneByOne,
  wide,
  working,
  references,
  commonNames,
  parsing,
  notes,
  edits,
  leftovers,
  tether,
  alarms,
  commits,
  mistakes,
  patches,
  shown,
  reach,
};
const USAGE = `npm run bench -- [MEASURE…] [--rounds N] [--project ${Object.keys(PROJECTS).join("|")}] [--write]
npm run bench -- shown --repo DIR [--repo DIR…] [--rounds COMMITS] [--write]
npm run bench -- commits --repo DIR [--compiler COMMAND] […] [--rounds COMMITS] [--explain] [--write]
npm run bench -- reach --repo DIR [--repo DIR…] [--rounds FAULTS] [--explain] [--write]
npm run bench -- alarms --repo DIR [--repo DIR…] [--rounds COMMITS] [--explain] [--write]
npm run bench -- mistakes --repo DIR [--repo DIR…] [--rounds CASES] [--explain] [--write]
npm run bench -- patches --repo RECORDS --repo DIR [--repo DIR…] [--explain] [--write]
Measures: ${Object.keys(MEASURES).join(", ")}`;

function refuse(reason) {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }];
  try {
    const list = { ...text, multiple: true };
    const options = { rounds: text, project: text, repo: list, compiler: list, explain: flag, write: flag, help: flag };
    return parseArgs({ allowPositionals: true, options });
  } catch (error) {
    refuse(error.message);
  }
}

const { values: options, positionals: chosen } = readArguments();
if (options.help) {
  console.log(USAGE);
  process.exit();
}
for (const name of chosen) if (!Object.hasOwn(MEASURES, name)) refuse(`There is no measure called ${name}.`);
if (options.project && !Object.hasOwn(PROJECTS, options.project)) refuse(`There is no ${options.project} project.`);
if (!/^[1-9]\d*$/.test(options.rounds ?? "1")) refuse("--rounds takes a whole number from 1 up.");
const isUsual = (name) => MEASURES[name].projects?.includes(options.project);
if (options.write && options.project && !(chosen.length > 0 && chosen.every(isUsual)))
  refuse("--write keeps the figures of each measure's usual projects.");
if (chosen.some((name) => MEASURES[name].needsRepositories) !== Boolean(options.repo))
  refuse("alarms, commits, mistakes, patches, shown and reach go with --repo, and no other measure does.");
if (process.platform !== "linux") refuse("The benchmark reads /proc, so it runs on Linux only.");
if (PI.version.startsWith("0.")) {
  refuse(`The benchmark needs Node 22.19 or later, for a pi with built-in MCP. This is Node ${process.versions.node}.`);
}

const stages = new Map();
const endStages = () => Promise.all([...stages.values()].map((stage) => stage.end()));
// Each pi has a process group of its own, which Ctrl+C does not reach.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => endStages().then(() => process.exit(1)));

async function run(name, measure, project) {
  const began = performance.now();
  if (!stages.has(project)) stages.set(project, new Stage(project));
  const stage = stages.get(project);
  await stage.prepare(measure.contenders);
  const rounds = Number(options.rounds ?? measure.rounds);
  const result = await measure.run(stage, rounds, options);
  await stage.clear();
  console.error(`${name} (${project}): ${Math.round((performance.now() - began) / 1000)} s`);
  return recordOf(name, measure, result, stage.project, rounds);
}

const results = [];
try {
  for (const [name, measure] of Object.entries(MEASURES)) {
    if (chosen.length > 0 ? !chosen.includes(name) : measure.needsRepositories) continue;
    const usual = measure.projects ?? [measure.needsRepositories ? Stage.BARE : Stage.STUBBORN];
    const projects = options.project && measure.projects ? [options.project] : usual;
    const own = [];
    for (const project of projects) own.push(await run(name, measure, project));
    results.push(...own);
  }
} finally {
  // What was measured before a failure is still worth seeing.
  if (results.length > 0) console.log(figures(results));
  await endStages();
  if (options.write) publish(results, Object.keys(MEASURES));
}
