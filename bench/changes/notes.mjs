// Makes one edit, and reads its note as a model would.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn } from "../../__test__/support/notes.mjs";
import { timed } from "../rounds.mjs";
import { applied } from "./text.mjs";

/** The edit is the first of a new prompt, and is undone afterwards. */
export async function noteOn(session, root, { path, edit }) {
  const file = join(root, path);
  const text = readFileSync(file, "utf8");
  await session.refresh(root, [], "prompt");
  const before = await timed(() => session.beforeEdit(path));
  writeFileSync(file, applied(text, [edit]));
  const after = await timed(() => session.afterEdit(path));
  writeFileSync(file, text);
  return { ms: before.ms + after.ms, ...filesIn(after.value ?? "") };
}
