// No source file ends pi, and a file that is past a limit is still searched.
import assert from "node:assert/strict";
import { show } from "./support/model.mjs";
import { sourceOf, test } from "./support/world.mjs";

const indented = (levels) =>
  Array.from({ length: levels }, (_, level) => `${" ".repeat(level)}if x:\n`).join("") + " ".repeat(levels);

const OPEN = '"$' + "{";
const TOO_DEEP = {
  "indented.py": `${indented(1100)}round("a")\n`,
  "strings.kt": `val a = ${OPEN.repeat(520)}round${'}"'.repeat(520)}\n`,
  "commented.kt": `val a = ${`${OPEN} /* } */ "}" + `.repeat(520)}round${'}"'.repeat(520)}\n`,
  "brackets.ts": `${"[".repeat(100_000)}round${"]".repeat(100_000)};\n`,
};

test("pi outlives files that are nested too deeply for their grammars, and searches them as text", async (world) => {
  const pi = await world.pi(world.write(await world.project("alpha", sourceOf("alpha")), TOO_DEEP));
  const { results } = await pi.prompt(
    { name: "codegraph_uses", args: { symbol: "round" } },
    show(Object.keys(TOO_DEEP)),
  );
  const asText = results[0].text.split("in text that is not parsed")[1];
  for (const path of Object.keys(TOO_DEEP)) assert.ok(asText.includes(path), results[0].text);
  assert.match(results[0].text, /^\[Too large or too deeply nested to parse/);
  assert.equal(results[1].isError, false);
});

test("a break is found in a long chain of calls, and named as possible past the limit", async (world) => {
  const user = (calls) => `import * as tax from "./tax";\ntax.levy()${".next()".repeat(calls)};\n`;
  const files = { "tax.ts": "export function levy() {}\n", "long.ts": user(1000), "longer.ts": user(2000) };
  const root = world.write(world.commitAll(world.write(world.mkdir("app"), files)), {
    "tax.ts": "export function duty() {}\n",
  });
  const places = async () => {
    const { breaks } = JSON.parse((await world.shell(root, "check", "--json")).stdout);
    return breaks.flatMap(({ places }) => places.map(({ file, sure }) => [file, sure]));
  };
  assert.deepEqual(await places(), [
    ["long.ts", true],
    ["longer.ts", false],
  ]);
  world.git(root, "rm", "--force", "tax.ts");
  assert.deepEqual(Object.fromEntries(await places()), { "long.ts": true, "longer.ts": false });
});
