// The addon alone in a process: the memory that look-ups add, and what is left of it after a rest.
import { createRequire } from "node:module";
import { setTimeout as pause } from "node:timers/promises";

const { addon, host, root, names, idleMs } = JSON.parse(process.argv[2]);
const { Session } = createRequire(import.meta.url)(addon);
const session = new Session(host, () => {});
await session.refresh(root, [], "session");
const before = process.memoryUsage.rss();
const report = () => process.send((process.memoryUsage.rss() - before) / 1e6);
for (const symbol of names) await session.call(symbol, "codegraph_uses", { symbol }, () => {});
report();
await pause(idleMs);
report();
session.close(true);
process.disconnect();
