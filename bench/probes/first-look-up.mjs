// The addon alone in a new process: the time and the text of its first look-up.
import { createRequire } from "node:module";

const { addon, host, root, symbol } = JSON.parse(process.argv[2]);
const { Session } = createRequire(import.meta.url)(addon);
const session = new Session(host, () => {});
await session.refresh(root, [], "session");
const began = performance.now();
const { text } = await session.call("first", "codegraph_uses", { symbol }, () => {});
console.log(JSON.stringify({ ms: performance.now() - began, text }));
session.close(true);
