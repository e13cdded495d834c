// Makes an edit as pi would, and reads its note as a model would.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { timed } from "../rounds.mjs";

/** The edit is the first of a new prompt, and is undone afterwards. */
export async function noteOn(session, root, path, change) {
  const file = join(root, path);
  const text = readFileSync(file, "utf8");
  await session.refresh(root, [], "prompt");
  const before = await timed(() => session.beforeEdit(path));
  writeFileSync(file, change(text));
  const after = await timed(() => session.afterEdit(path));
  writeFileSync(file, text);
  const note = after.value ?? "";
  const lists = [...note.matchAll(/Not yet edited: (.*)/g)].map(([, list]) =>
    list.replace(/(\S*)\{(.*?)\}/g, (_, folder, names) =>
      names
        .split(", ")
        .map((name) => folder + name)
        .join(" "),
    ),
  );
  const pathsIn = (list) => list.match(/[\w@$./-]+\.[a-z]+\b/g) ?? [];
  return {
    note,
    ms: before.ms + after.ms,
    named: [...new Set(lists.flatMap(pathsIn))],
    tests: pathsIn(note.match(/Likely tests: (.*)/)?.[1] ?? ""),
  };
}
