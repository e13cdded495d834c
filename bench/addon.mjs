// The addon on its own, in the benchmark's process.
import { createRequire } from "node:module";
import { join } from "node:path";
import { BUILT, TETHER } from "../__test__/support/programs.mjs";

/** Runs `use` with a session in the stage's project. */
export async function withSession({ world, root }, use, settings = {}) {
  world.settings(settings);
  const { Session } = createRequire(import.meta.url)(join(BUILT, "addon.node"));
  const session = new Session({ agentDir: world.agentDir, tether: TETHER, env: world.env }, () => {});
  try {
    await session.refresh(root, [], "session");
    return await use(session);
  } finally {
    session.close(true);
  }
}
