// Whether a rename gets its whole note in a real pi, however it is made and however busy the machine is.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { bash, edit } from "../../__test__/support/model.mjs";
import { filesIn } from "../../__test__/support/notes.mjs";
import { functionsOfDjango } from "../changes/django.mjs";
import { share } from "../changes/scoring.mjs";
import { OURS } from "../contenders.mjs";
import { busyLoops, CORE } from "../starving.mjs";
import { judge, ms } from "../statistics.mjs";
import { AT_REST_MS } from "./check.mjs";

const byEdit = ({ path, name }) => edit(path, `def ${name}(`, `def ${name}_anew(`);
/** How many functions each step renames, and how. */
const ROUTES = {
  "`edit`": [1, byEdit],
  "six edits at once": [6, byEdit],
  "`sed`": [1, ({ path, name }) => bash(`sed -i 's/def ${name}(/def ${name}_anew(/' ${path}`)],
};

function starve(world, pi) {
  execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", CORE, String(pi.pid)]);
  return busyLoops(world);
}

async function rename({ root, world }, pi, functions, toolOf) {
  const texts = Object.fromEntries(functions.map(({ path }) => [path, readFileSync(join(root, path), "utf8")]));
  const { note, results, requests } = await pi.prompt(functions.map(toolOf));
  assert.ok(!results.some(({ isError }) => isError), JSON.stringify(results));
  world.write(root, texts);
  await pi.send("new_session");
  pi.forget();
  const others = Number(note.match(/and (\d+) other names? changed too/)?.[1] ?? 0);
  const told = others + note.split(/ was (?:renamed|removed)/).length - 1;
  const { isWhole } = filesIn(note);
  const outcome = !isWhole ? "says so" : told >= functions.length ? "whole" : "silent";
  if (outcome === "silent") console.error(`${functions.map(({ name }) => name)}: ${note}`);
  return { outcome, ms: requests[1].at - requests[0].at };
}

export const renames = {
  contenders: [OURS],
  projects: ["django"],
  rounds: 40,
  async run(stage, rounds) {
    const [targets, rows, functions] = [[], [], functionsOfDjango()];
    await pause(AT_REST_MS);
    for (const isStarved of [false, true]) {
      for (const [route, [count, toolOf]] of Object.entries(ROUTES)) {
        const pi = await stage.launch(OURS);
        const loops = isStarved ? starve(stage.world, pi) : [];
        const samples = [];
        for (let round = 0; round < (isStarved ? rounds / 4 : rounds); round++) {
          samples.push(await rename(stage, pi, functions.splice(0, count), toolOf));
        }
        for (const loop of loops) loop.kill("SIGKILL");
        await stage.clear();
        const those = (wanted) => samples.filter(({ outcome }) => outcome === wanted).length;
        const label = `by ${route}${isStarved ? ", with a quarter of a core" : ""}`;
        const whole = { relation: "at least", limit: 95, unit: "%", digits: 1 };
        if (!isStarved)
          targets.push(judge(`Whole notes on renames ${label}`, [(100 * those("whole")) / rounds], whole));
        targets.push(judge(`Silent renames ${label}`, [those("silent")], { relation: "at most", limit: 0 }));
        const times = samples.map((sample) => sample.ms);
        rows.push([label, share([those("whole"), samples.length]), those("says so"), those("silent"), ms(times)]);
      }
    }
    const head = ["Steps that rename", "Whole notes", "Not whole, and say so", "Silent", "The whole step"];
    return { targets, table: { title: "Notes on renames", head, rows } };
  },
};
