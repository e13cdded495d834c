// Makes an edit as pi would, and reads its note as a model would.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { timed } from "../rounds.mjs";
import { sum } from "../statistics.mjs";
import { applied } from "./text.mjs";

const pathsIn = (list) => list.match(/[\w@$./+[\]-]+\.[a-z]+\b/g) ?? [];
const spreadOut = (list) =>
  list.replace(/(\S*)\{(.*?)\}/g, (_, folder, names) => folder + names.split(", ").join(` ${folder}`));

function filesUnder(label, note) {
  const lists = [...note.matchAll(new RegExp(`${label}: (.*?)\\.(?= [A-Z]|\\n|\\]$)`, "g"))];
  return [...new Set(lists.flatMap(([, list]) => pathsIn(spreadOut(list))))];
}

/** The edit is the first of a new prompt, and is undone afterwards. */
export async function noteOn(session, root, { path, edit }) {
  const file = join(root, path);
  const text = readFileSync(file, "utf8");
  await session.refresh(root, [], "prompt");
  const before = await timed(() => session.beforeEdit(path));
  writeFileSync(file, applied(text, [edit]));
  const after = await timed(() => session.afterEdit(path));
  writeFileSync(file, text);
  const note = after.value ?? "";
  const counts = [...note.matchAll(/(?:edited:|Possibly:|likely:|and) (\d+) (?:more |other )?files?\./g)];
  return {
    note,
    ms: before.ms + after.ms,
    sure: filesUnder("Not yet edited", note),
    possible: filesUnder("Possibly", note),
    counted: sum(counts.map(([, count]) => Number(count))),
    isWhole: !/ran out|not finish|not (fully )?checked|not searched/.test(note),
    tests: pathsIn(note.match(/Likely tests: (.*?)\]$/)?.[1] ?? ""),
  };
}
