// What a note adds to an edit.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { withSession } from "../addon.mjs";
import { breakingEdits, definitionsIn, MUTATIONS, withStatement } from "../changes/mutations.mjs";
import { noteOn } from "../changes/notes.mjs";
import { judge, number, spread } from "../statistics.mjs";
import { AT_REST_MS } from "./check.mjs";

const LIMITS_MS = { thousand: 10, huge: 60 };

export const noteTime = {
  contenders: [],
  projects: ["thousand", "huge"],
  rounds: 60,
  async run(stage, rounds) {
    const { root, project } = stage;
    const files = new Proxy({}, { get: (_, path) => readFileSync(join(root, path), "utf8") });
    const functions = definitionsIn(root, files, (path) => /(?<!\.d)\.ts$/.test(path)).filter(({ body }) => body);
    const [bodies, breaks] = [[], []];
    await pause(AT_REST_MS);
    await withSession(stage, async (session) => {
      for (const { definition, kind } of breakingEdits(functions, rounds)) {
        const time = async (change) => (await noteOn(session, root, definition.path, change)).ms;
        bodies.push(await time((text) => withStatement(text, definition, "void 0;")));
        breaks.push(await time((text) => MUTATIONS[kind](text, definition, "added: symbol")));
      }
    });
    const target = { relation: "at most", limit: LIMITS_MS[project.name] ?? 60, unit: " ms", digits: 1 };
    const row = (label, values) => [label, spread(values, " ms", 1), `${number(Math.max(...values))} ms`];
    return {
      targets: [judge(`Time added to an edit, at ${number(project.files)} files`, [...bodies, ...breaks], target)],
      table: {
        title: "Time added to an edit",
        head: ["", "Added", "At worst"],
        rows: [row("A changed body", bodies), row("A rename, removal or new parameter", breaks)],
      },
    };
  },
};
