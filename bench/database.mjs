// Reads a project's index.
import { join } from "node:path";

export function inIndex(root, query, ...values) {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(join(root, ".codegraph/codegraph.db"), { readOnly: true });
  try {
    return database.prepare(query).all(...values);
  } finally {
    database.close();
  }
}
