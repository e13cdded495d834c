// `npm run bench`: runs the measures and prints their figures. docs/benchmark.md has the method.
import { parseArgs } from "node:util";
import { PI } from "../__test__/support/programs.mjs";
import { calls } from "./measures/calls.mjs";
import { check } from "./measures/check.mjs";
import { cold } from "./measures/cold.mjs";
import { commits } from "./measures/commits.mjs";
import { edits } from "./measures/edits.mjs";
import { footprint } from "./measures/footprint.mjs";
import { leadMemory, leadTime } from "./measures/lead-costs.mjs";
import { leads } from "./measures/leads.mjs";
import { leftovers } from "./measures/leftovers.mjs";
import { lookUps } from "./measures/look-ups.mjs";
import { notes } from "./measures/notes.mjs";
import { references } from "./measures/references.mjs";
import { renames } from "./measures/renames.mjs";
import { repeats } from "./measures/repeats.mjs";
import { sameCode } from "./measures/same-code.mjs";
import { shown, showTime } from "./measures/show.mjs";
import { stalls } from "./measures/stalls.mjs";
import { startup } from "./measures/startup.mjs";
import { steps } from "./measures/steps.mjs";
import { suggestions } from "./measures/suggestions.mjs";
import { tether } from "./measures/tether.mjs";
import { typist } from "./measures/typist.mjs";
import { uses } from "./measures/uses.mjs";
import { warm } from "./measures/warm.mjs";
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
  calls,
  check,
  stalls,
  repeats,
  uses,
  lookUps,
  suggestions,
  leadMemory,
  leadTime,
  showTime,
  steps,
  renames,
  working,
  references,
  notes,
  edits,
  leftovers,
  tether,
  leads,
  commits,
  shown,
};
const USAGE = `npm run bench -- [MEASURE…] [--rounds N] [--project ${Object.keys(PROJECTS).join("|")}] [--write]
npm run bench -- leads|shown --repo DIR [--repo DIR…] [--rounds COMMITS] [--write]
npm run bench -- commits --repo DIR [--compiler COMMAND] […] [--rounds COMMITS] [--explain] [--write]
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
if (options.write && options.project) refuse("--write keeps the figures of each measure's usual projects.");
if (chosen.some((name) => MEASURES[name].needsRepositories) !== Boolean(options.repo))
  refuse("leads, commits and shown go with --repo: they replay DIR's commits.");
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
