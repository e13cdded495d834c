// The ways from a prompt to files. Each gives the text that the model would get, and the files that it names.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../__test__/support/processes.mjs";
import { codegraphScript } from "../../__test__/support/programs.mjs";
import { withSession } from "../addon.mjs";
import { inIndex } from "../database.mjs";

const TOP = 5;

export const withLeads = (stage, use) => withSession(stage, use, { leads: true });
export const cacheOf = (agentDir) => join(agentDir, "cache/pi-codegraph-native/leads");

/** Waits for what a session reads while its user types. `head` is the checkout's commit, if it has one. */
export function leadsReady(agentDir, head) {
  const isReady = (name) =>
    head
      ? name.endsWith(".history") && readFileSync(join(cacheOf(agentDir), name), "utf8").startsWith(head)
      : name.endsWith(".words");
  const names = () => readdirSync(agentDir, { recursive: true }).filter((name) => name.includes("/leads/"));
  return until("the leads are ready", () => names().some((name) => isReady(name.split("/").at(-1))));
}

export async function ours(session, prompt) {
  return (await session.leads(prompt, [], [])) ?? { text: "", files: [] };
}

/** A path counts wherever the text has it. */
function namedIn(text, paths) {
  const words = new Set(text.match(/[\w@$+./-]*\w/g));
  return { text, files: paths.filter((path) => words.has(path)) };
}

export const OTHERS = {
  async "`prompt-hook`"({ world, root, paths }, prompt) {
    const run = world.start([process.execPath, codegraphScript(), "prompt-hook"], { cwd: root });
    run.child.stdin.end(JSON.stringify({ prompt, cwd: root }));
    await run.ended();
    return namedIn(run.stdout, paths);
  },
  async explore({ world, root, paths }, prompt) {
    return namedIn(await world.codegraph(root, "explore", "--", prompt), paths);
  },
  "`nodes_fts`"({ root }, prompt) {
    const query = (prompt.match(/\w+/g) ?? [""]).map((word) => `"${word}"`).join(" OR ");
    const from = "nodes_fts JOIN nodes ON nodes.rowid = nodes_fts.rowid";
    const rows = inIndex(root, `SELECT file_path FROM ${from} WHERE nodes_fts MATCH ? ORDER BY rank`, query);
    const files = [...new Set(rows.map((row) => row.file_path))].slice(0, TOP);
    return { text: files.join("\n"), files };
  },
};
