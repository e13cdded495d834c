// Real pi and real codegraph answer one question about a scratch copy of a folder, show a function, and note two changes.
// Only the model is scripted.
import { cpSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { edit, explore, show, write } from "../__test__/support/model.mjs";
import { PI, ROOT } from "../__test__/support/programs.mjs";
import { World } from "../__test__/support/world.mjs";

const NOT_COPIED = new Set(["node_modules", "target", ".git", ".codegraph"]);
const [folder, ...words] = process.argv.slice(2);
// npm runs scripts in the package's folder, and keeps the user's in INIT_CWD.
const source = folder ? resolve(process.env.INIT_CWD ?? ".", folder) : join(ROOT, "crates");
const question = words.join(" ") || (folder ? "where does the program start" : "how does Backoff space out attempts");
if (!statSync(source, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`There is no folder ${source}.\nUsage: npm run demo -- [FOLDER [QUESTION]]`);
  process.exit(2);
}

const say = (text) => console.log(text.replace(/[^\P{Cc}\n\t]/gu, ""));
const world = new World();
process.on("SIGINT", () => world.end().finally(() => process.exit(130)));
try {
  const project = world.mkdir("project");
  say(`Indexing a scratch copy of ${source}…`);
  cpSync(source, project, { recursive: true, filter: (path) => path === source || !NOT_COPIED.has(basename(path)) });
  await world.codegraph(project, "init");

  const pi = await world.pi(project);
  const { tools } = await pi.prompt();
  say(`pi ${PI.version} offers the model: ${tools.join(", ")}. Processes beside pi so far: ${world.others().length}.`);
  if (!folder) {
    say("\nLook-up: Deadline::after\n");
    const shown = await pi.prompt(show(["Deadline::after"]));
    if (shown.isError) throw new Error(shown.text);
    say(`${shown.text}\n\nProcesses beside pi so far: ${world.others().length}.`);

    say("\nChange: Deadline::after gets a second parameter.\n");
    const edited = await pi.prompt(edit("codegraph/src/deadline.rs", "fn after(", "fn after(start: Instant, "));
    if (!edited.note) throw new Error(`the edit got no note: ${edited.text}`);
    say(`${edited.text}\n${edited.note}`);

    say("\nMistake: a new file calls a function that it has not imported.\n");
    const written = await pi.prompt([
      write("shop/tax.py", "def levy(amount):\n    return amount * 0.2\n"),
      write("shop/cart.py", "def total(amount):\n    return amount + levy(amount)\n"),
    ]);
    if (!written.note?.includes("levy")) throw new Error(`the mistake got no note: ${written.text}`);
    say(written.note);
  }

  say(`\nQuestion: ${question}\n`);
  const { text, isError, details } = await pi.prompt(explore(question));
  if (isError) throw new Error(text);
  say(`${text}\n\nAnswered: ${details.summary}`);

  say("Quitting pi…");
  await pi.quit();
  await world.family.gone();
  say(`Processes left: ${world.family.list().length}.`);
} catch (error) {
  say(`The demo failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  await world.end();
}
