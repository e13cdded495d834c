// A program written against the first release's exports. Never edit this file: if it fails, mend the addon.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { BUILT, ROOT, TETHER } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const addon = createRequire(import.meta.url)(join(BUILT, "addon.node"));
const EXPLORE = "codegraph_explore";

test("the first release's exports work with the same arguments", async (world, t) => {
  const root = await world.project("alpha");
  world.settings({ start: "never" });
  let changes = 0;
  const session = new addon.Session({ agentDir: world.agentDir, tether: TETHER, env: world.env }, () => changes++);
  t.after(() => session.close(true));
  for (const occasion of ["session", "prompt", "command"]) {
    await session.refresh(root, [{ name: "other", source: "other.ts" }], occasion);
  }
  const [notice] = addon.takeNotices();
  assert.ok(notice.isWarning && notice.text.includes('"start"'));

  const tool = session.tools().find(({ name }) => name === EXPLORE);
  assert.deepEqual([typeof tool.description, tool.inputSchema.required, tool.isReadOnly], ["string", ["query"], true]);
  assert.ok(session.guidance([EXPLORE]).includes(EXPLORE));
  assert.equal(session.guidance([]), null);
  assert.equal(session.footer(), "codegraph: ready");

  session.anticipate(EXPLORE);
  for (const path of [[], [null], [undefined], ["src/alpha.ts"]]) session.toolFinished("write", ...path);
  const { text, details } = await session.call("1", EXPLORE, { query: "alphaCart total" }, () => {});
  assert.match(text, /hello from alpha/);
  assert.deepEqual([details.format, details.root, typeof details.summary], [1, root, "string"]);
  assert.ok(!("warning" in details) && changes > 0);

  const cancelled = session.call("2", EXPLORE, { query: "alphaCart" }, () => {});
  session.cancel("2");
  await assert.rejects(cancelled, /Cancelled/);

  const shorter = await session.omitRepeats([0, 1].map(() => ({ root, text })));
  assert.ok(shorter[0] === null && shorter[1].length < text.length);
  const block = addon.layout(text).find(({ file }) => file === "src/alpha.ts");
  assert.ok(block.firstLine === 1 && block.text.includes("hello from alpha"));
  assert.equal(addon.oneLine("a\nb\x1b"), "a b␛");

  assert.deepEqual(Object.keys(addon.completions("doc")[0]).sort(), ["description", "label", "value"]);
  const status = await session.command("status", [EXPLORE], async () => false);
  assert.ok(!status.isWarning && status.text.includes(root));

  addon.closeAll();
  await world.family.gone();
  session.close(false);
});

test("the first release's types still compile", (world) => {
  world.write(world.folder, {
    "program.ts": `
      import type { Answer, Block, Completion, Host, Notice, Provided, Sent, Tool } from "ADDON";
      import type * as Addon from "ADDON";
      export async function use(addon: typeof Addon, host: Host, provided: Provided[], sent: Sent[]) {
        const session = new addon.Session(host, () => {});
        const occasion: "session" | "prompt" | "command" = "prompt";
        await session.refresh("/", [...provided, { name: "a", source: "b" }], occasion);
        const answer: Answer = await session.call("1", "tool", {}, (line: string) => void line);
        const details: { format: 1; root: string; summary: string; warning?: string } = answer.details;
        const shorter: (string | null)[] = await session.omitRepeats([...sent, { root: "", text: "" }]);
        const notice: Notice = await session.command("", [], async (question: string, detail: string) => question < detail);
        const lists: [Tool[], Block[], Completion[], Notice[]] =
          [session.tools(), addon.layout(""), addon.completions(""), addon.takeNotices()];
        return [details, shorter, notice, lists];
      }`.replaceAll('"ADDON"', JSON.stringify(join(ROOT, "index.js"))),
  });
  const options = ["--strict", "--noEmit", "--module", "preserve", "--target", "es2022", "program.ts"];
  execFileSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), ...options], { cwd: world.folder });
});
