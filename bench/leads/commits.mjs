// A repository's latest commits, each with an index of the code as it was before.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { inIndex } from "../database.mjs";

/** A commit with more is a sweep, in which any guess would be right. */
const MOST_CHANGED_FILES = 10;
/** How far back to look, for each commit that is wanted. */
const SEARCH_DEPTH = 20;

const indexedFiles = (root) => inIndex(root, "SELECT path, language, node_count FROM files");

/** Works in a clone, so that `source` stays as it is. */
export async function openRepository(world, source, count) {
  const name = basename(resolve(source));
  const root = join(world.mkdir(`replay-${Date.now()}`), name);
  if (!existsSync(source)) throw new Error(`There is no folder ${source}. Give --repo the folder of a git repository.`);
  world.git(world.folder, "clone", "--quiet", "--dissociate", resolve(source), root);
  const head = world.git(root, "rev-parse", "--short=8", "HEAD").trim();
  await world.codegraph(root, "init");
  const code = indexedFiles(root).filter(({ node_count }) => node_count > 1);
  const extensions = new Set(code.map(({ path }) => path.split(".").at(-1)));
  const [language] = [...Map.groupBy(code, (file) => file.language)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];

  const format = ["--no-renames", "--name-status", "-z", "--format=%x01%P%x02%s%x02"];
  const log = world.git(root, "log", "--min-parents=1", "--no-merges", `-n${count * SEARCH_DEPTH}`, ...format);
  const commits = log.split("\x01").flatMap((entry) => {
    const [parent, subject, list = ""] = entry.split("\x02");
    const files = [...list.matchAll(/([A-Z])\0([^\0]+)\0/g)];
    const isOldCode = ([, status, path]) => status !== "A" && extensions.has(path.split(".").at(-1));
    const changed = files.filter(isOldCode).map(([, , path]) => path);
    return changed.length > 0 && files.length <= MOST_CHANGED_FILES ? { parent, subject, changed } : [];
  });
  if (commits.length === 0) throw new Error(`No recent commit of ${source} changes code that codegraph indexes.`);
  return { name, root, head, language, commits: commits.slice(0, count) };
}

/** Gives the files that the index has there. */
export async function goBefore(world, root, { parent }) {
  world.git(root, "checkout", "--quiet", "--force", "--detach", parent);
  await world.codegraph(root, "sync");
  return indexedFiles(root).map(({ path }) => path);
}
