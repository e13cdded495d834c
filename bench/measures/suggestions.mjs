// How long the editor waits for symbols.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { withSession } from "../addon.mjs";
import { timed } from "../rounds.mjs";
import { judge, number, spread } from "../statistics.mjs";

const TYPED = ["se", "saveSess", "toolcall", "AgentSession.comp", "mcpsrvmgr", "load"];
const LIMITS_MS = { 10000: 10, 250000: 50 };

/** Cuts the project's symbols down to `wanted`, or adds copies of them under names of their own. */
function resize(root, wanted) {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(join(root, ".codegraph/codegraph.db"));
  const count = () => database.prepare("SELECT count(*) AS n FROM nodes").get().n;
  database.exec(`DELETE FROM nodes WHERE id NOT IN (SELECT id FROM nodes ORDER BY substr(id, -8) LIMIT ${wanted})`);
  const rest = "kind, qualified_name, file_path, language, start_line, end_line, start_column, end_column, updated_at";
  for (let copy = 0; count() < wanted; copy++) {
    database.exec(`INSERT INTO nodes (id, name, ${rest})
      SELECT id || '+${copy}', name || ${copy}, ${rest} FROM nodes LIMIT ${wanted - count()}`);
  }
  database.close();
}

export const suggestions = {
  contenders: [],
  projects: ["large"],
  rounds: 60,
  async run(stage, rounds) {
    const { world } = stage;
    const root = world.mkdir("resized");
    cpSync(stage.root, root, { recursive: true });
    const [rows, targets] = [[], []];
    for (const [symbols, limit] of Object.entries(LIMITS_MS)) {
      resize(root, Number(symbols));
      const times = [];
      await withSession({ world, root }, async (session) => {
        for (let round = 0; round < rounds; round++) {
          times.push((await timed(() => session.suggestMentions(`@${TYPED[round % TYPED.length]}`))).ms);
        }
        assert.ok((await session.suggestMentions("@load")).items.length > 0);
      });
      const size = `${number(Number(symbols))} symbols`;
      rows.push([size, spread(times, " ms", 1)]);
      targets.push(judge(`Suggestions among ${size}`, times, { relation: "at most", limit, unit: " ms", digits: 1 }));
    }
    return { targets, table: { title: "Suggestions in the editor", head: ["", "Time"], rows } };
  },
};
