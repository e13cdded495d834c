// What a note adds to an edit.
import { setTimeout as pause } from "node:timers/promises";
import { seeded } from "../../__test__/support/random.mjs";
import { withSession } from "../addon.mjs";
import { noteOn } from "../changes/notes.mjs";
import { PROJECTS } from "../projects.mjs";
import { judge, number, spread } from "../statistics.mjs";
import { AT_REST_MS } from "./check.mjs";

const LIMITS_MS = { thousand: 10, huge: 60 };

/** Exported functions in a seeded order, each with the offsets of its name's end and of its body. */
function functionsIn(files) {
  const found = files
    .filter(([path]) => /(?<!\.d)\.ts$/.test(path))
    .flatMap(([path, text]) =>
      [...text.matchAll(/^(export function \w+)\(.*\{$/gm)].map(({ 0: head, 1: named, index }) => ({
        path,
        name: index + named.length,
        body: index + head.length,
        order: seeded(`${path}:${index}`)(),
      })),
    );
  return found.sort((a, b) => a.order - b.order);
}

export const noteTime = {
  contenders: [],
  projects: ["thousand", "huge"],
  rounds: 60,
  async run(stage, rounds) {
    const { root, project } = stage;
    const functions = functionsIn(PROJECTS[project.name].source());
    const [bodies, breaks] = [[], []];
    await pause(AT_REST_MS);
    await withSession(stage, async (session) => {
      for (const { path, name, body } of functions.slice(0, rounds)) {
        const time = async (at, text) => (await noteOn(session, root, { path, edit: { from: at, to: at, text } })).ms;
        bodies.push(await time(body, "void 0;"));
        breaks.push(await time(name, "Anew"));
      }
    });
    const target = { relation: "at most", limit: LIMITS_MS[project.name] ?? 60, unit: " ms", digits: 1 };
    const row = (label, values) => [label, spread(values, " ms", 1), `${number(Math.max(...values))} ms`];
    return {
      targets: [judge(`Time added to an edit, at ${number(project.files)} files`, [...bodies, ...breaks], target)],
      table: {
        title: "Time added to an edit",
        head: ["", "Added", "At worst"],
        rows: [row("A changed body", bodies), row("A rename", breaks)],
      },
    };
  },
};
