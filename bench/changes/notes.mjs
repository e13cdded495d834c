// Makes one edit, and reads its note as a model would.
import { filesIn } from "../../__test__/support/notes.mjs";
import { timed } from "../rounds.mjs";
import { changesOf } from "./text.mjs";
import { whileChanged } from "./tools.mjs";

/** The edits are the first step of a new prompt, and are undone afterwards. */
export async function noteOn(session, root, files, { path, edit, others = [] }) {
  await session.refresh(root, [], "prompt");
  const before = await timed(() => session.beforeTool(others.length > 0 ? "bash" : "edit", path));
  const changes = changesOf(files, [{ path, edit }, ...others]);
  const after = await whileChanged(root, files, changes, () => timed(() => session.afterStep()));
  return { ms: before.ms + after.ms, ...filesIn(after.value?.text ?? "") };
}
