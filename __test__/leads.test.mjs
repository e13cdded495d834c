// Guesses at where to start, after a prompt that is about the code.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { EVERYWHERE } from "./support/commands.mjs";
import { explore, read } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { IS_WINE } from "./support/programs.mjs";
import { lines } from "./support/samples.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const SHOP = {
  "src/billing/invoice.ts": lines(
    "export function openInvoice() {}",
    "",
    "export function applyDiscount(price: number, coupon: string) {",
    '  if (coupon === "old") throw new Error("this coupon has expired for good");',
    "  return price - 1;",
    "}",
  ),
  "src/billing/invoice.test.ts": lines('it("fails", () => expect(pay).toThrow("this coupon has expired for good"));'),
  "src/shipping/parcel.py": lines(
    "def weigh_parcel(parcel):",
    "    return parcel.grams",
    "",
    "def track(parcel):",
    "    pass",
  ),
  "src/accounts/login.ts": lines("export function checkPassword(password: string) {", "  return password.length;", "}"),
  "src/accounts/clock.ts": lines("export const tick = () => 1;"),
};
const DISCOUNT = "Fix the discount that a coupon gives";
const cacheOf = (world) => join(world.agentDir, "cache/pi-codegraph-native/leads");

/** Turns leads on. Gives an environment with a log, and a wait for the project to have been read once more. */
function logged(world) {
  world.settings({ leads: true });
  const file = join(world.folder, "leads.log");
  const count = (entry) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").split(entry).length - 1 : 0);
  const before = count("leads are ready");
  const ready = () => until("the leads are ready", () => count("leads are ready") > before);
  return { env: { PI_CODEGRAPH_LOG: file }, ready, late: () => count("leads came too late") };
}

/** `leads` gives a prompt's leads, one a line. They may be dropped on a busy machine, so it then asks again. */
async function open(world, root) {
  const { env, ready, late } = logged(world);
  const pi = await world.pi(root, { env });
  await ready();
  const leads = (prompt) =>
    until("a prompt's leads are in time", async () => {
      const before = late();
      const last = (await pi.say(prompt)).prompts.at(-1);
      return late() === before && (last.startsWith("[Guesses") ? last.split("\n").slice(1) : []);
    });
  const afresh = (prompt) => pi.send("new_session").then(() => leads(prompt));
  return { pi, leads, afresh };
}

const snapshot = (root) =>
  fs
    .readdirSync(root, { recursive: true })
    .filter((name) => !/-(shm|wal)$|^\.codegraph$/.test(name))
    .map((name) => [name, fs.statSync(join(root, name)).mtimeMs]);

test("a prompt about the code gets leads, with no server and no change to the system prompt or the project", async (world) => {
  const root = world.commitAll(await world.project("shop", SHOP));
  const before = snapshot(root);
  const { pi, leads } = await open(world, root);
  const plain = await pi.prompt();
  assert.equal((await leads(DISCOUNT))[0], "src/billing/invoice.ts — applyDiscount:3");
  const { prompts, system } = pi.model.requests.at(-1);
  assert.equal(prompts.at(-2), DISCOUNT);
  assert.equal(system, plain.system);
  assert.deepEqual([world.others(), snapshot(root)], [[], before]);
});

test("there are at most five, in 700 characters", async (world) => {
  const file = (number) => [
    `src/${"warehouse/".repeat(7)}coupon${number}.ts`,
    lines(
      ...["First", "Second", "Third"].map((name) => `export function discountCouponOfThe${name}Kind${number}() {}`),
    ),
  ];
  const { pi, leads } = await open(
    world,
    await world.project("shop", Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map(file))),
  );
  assert.equal((await leads(DISCOUNT)).length, 5);
  assert.ok(pi.model.requests.at(-1).prompts.at(-1).length <= 700);
});

test(
  "identifiers, paths, quoted errors and frames come first, also in Chinese and in a log of 1 MB",
  EVERYWHERE,
  async (world) => {
    const { afresh } = await open(world, await world.project("shop", SHOP));
    // Wine runs a debug build, which is too slow for that much.
    const noise = "12:00:00 request served\r\n".repeat(IS_WINE ? 200 : 21_000);
    for (const [prompt, first] of [
      [`${DISCOUNT} in checkPassword`, "src/accounts/login.ts — checkPassword:1"],
      [`${DISCOUNT} in accounts\\clock.ts`, "src/accounts/clock.ts"],
      ['Password login says "this coupon has expired for good"', "src/billing/invoice.ts — applyDiscount:4"],
      ["为什么weigh_parcel返回的重量不对？", "src/shipping/parcel.py — weigh_parcel:1"],
      [
        `${noise}  File "/srv/app/src/shipping/parcel.py", line 5\r\nKeyError: 7\r\n${noise}`,
        "src/shipping/parcel.py — track:5",
      ],
    ]) {
      assert.equal((await afresh(prompt))[0]?.split(",")[0], first);
    }
  },
);

test("talk, chores and prompts that match nothing get none", async (world) => {
  const { leads } = await open(world, await world.project("shop", SHOP));
  for (const prompt of [
    "thanks",
    "go on",
    "commit this",
    "谢谢",
    "check the price of lunch today",
    "Fix the telescope",
  ]) {
    assert.deepEqual(await leads(prompt), [], prompt);
  }
});

test("a file that the context holds is no lead, until compaction has dropped it", async (world) => {
  world.write(world.agentDir, { "settings.json": JSON.stringify({ compaction: { keepRecentTokens: 2000 } }) });
  const { pi, leads } = await open(world, await world.project("shop", SHOP));
  await pi.prompt(read("./src/billing/invoice.ts"), explore("checkPassword"), "Filler. ".repeat(3000));
  assert.deepEqual(await leads(DISCOUNT), []);
  assert.deepEqual(await leads("Call checkPassword from tick in clock.ts"), ["src/accounts/clock.ts — tick:1"]);
  assert.deepEqual(await leads("Fix clock.ts"), []);
  assert.deepEqual(await leads("Fix @src/shipping/parcel.py"), []);
  assert.deepEqual(await leads('Fix @"src/shipping/parcel.py#weigh_parcel"'), []);
  await pi.send("compact");
  assert.match((await leads(DISCOUNT))[0], /^src\/billing\/invoice\.ts/);
});

test("leads follow the disk, from the session's folder, and outlive the loss of their cache", async (world) => {
  const root = await world.project("shop", SHOP);
  const { afresh } = await open(world, join(root, "src/billing"));
  fs.rmSync(join(root, "src/billing/invoice.ts"));
  world.write(root, { "src/accounts/coupon.ts": `\n\n${SHOP["src/billing/invoice.ts"]}` });
  const expected = await afresh(DISCOUNT);
  assert.match(expected[0], /src\/accounts\/coupon\.ts — applyDiscount:5$/);
  assert.doesNotMatch(expected.join(), /invoice\.ts/);
  // In one step, since it may be written to meanwhile.
  fs.renameSync(cacheOf(world), join(world.folder, "lost"));
  assert.deepEqual(await afresh(DISCOUNT), expected);
});

test("history leads to a file that lacks the words, and the repository's configuration runs nothing", async (world) => {
  const root = world.commitAll(await world.project("shop", SHOP));
  world.write(root, { "src/accounts/clock.ts": "export const tick = () => 2;\n", ".gitattributes": "* diff=trap\n" });
  world.git(root, "commit", "--all", "--message=Fix the password lockout");
  // A signed commit makes `git log` run `gpg.program`.
  const commit = world.git(root, "cat-file", "commit", "HEAD");
  const signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n";
  const trap = join(world.folder, "trap");
  world.write(world.folder, { signed: commit.replace("\n\n", signature), trap: `#!/bin/sh\ntouch "$0.ran"\n` });
  fs.chmodSync(trap, 0o755);
  world.git(root, "update-ref", "HEAD", world.git(root, "hash-object", "-w", "-t", "commit", "../signed").trim());
  for (const key of ["gpg.program", "core.fsmonitor", "core.pager", "diff.trap.textconv"])
    world.git(root, "config", key, trap);
  world.git(root, "config", "log.showSignature", "true");

  const { leads } = await open(world, root);
  assert.ok((await leads("Fix the password lockout at login")).includes("src/accounts/clock.ts"));
  assert.ok(!fs.existsSync(`${trap}.ran`));
  world.git(root, "log", "-1");
  assert.ok(fs.existsSync(`${trap}.ran`), "plain git does fall into the trap");
});

test("leads that cannot come are dropped, and the prompt goes on", async (world) => {
  const root = world.commitAll(await world.project("shop", SHOP));
  const { pi } = await open(world, root);
  const history = join(
    cacheOf(world),
    fs.readdirSync(cacheOf(world)).find((name) => name.endsWith(".history")),
  );
  fs.rmSync(history);
  // Reading a pipe with no writer never ends.
  await world.run(["mkfifo", history]);
  const { late } = logged(world);
  const before = late();
  assert.deepEqual((await pi.say(DISCOUNT)).prompts, [DISCOUNT]);
  assert.equal(late(), before + 1);
});

test("they are off by default and with leads: false, and then nothing is cached", async (world) => {
  const root = await world.project("shop", SHOP);
  for (const settings of [{}, { leads: false }]) {
    world.settings(settings);
    const pi = await world.pi(root);
    assert.deepEqual((await pi.say(DISCOUNT)).prompts, [DISCOUNT]);
    assert.deepEqual([fs.existsSync(cacheOf(world)), pi.notices], [false, []]);
  }
});

test("a project is read as soon as init has built its index", async (world) => {
  const { env, ready } = logged(world);
  const pi = await world.pi(world.write(world.mkdir("shop"), SHOP), { env });
  await pi.command("init");
  await ready();
  assert.ok(fs.readdirSync(cacheOf(world)).some((name) => name.endsWith(".words")));
});

test("they are drawn as one folded line, and no control sequence gets through", NEEDS_TMUX, async (world) => {
  const root = await world.project("shop", { ...SHOP, "src/\x1b[45mcoupon.ts": "export const discount = 1;\n" });
  const { env, ready, late } = logged(world);
  Object.assign(world.env, env);
  const terminal = await Terminal.open(world, root, { columns: 50 });
  await ready();
  let tries = 0;
  do {
    await terminal.prompt(DISCOUNT, `Done ${++tries}`);
    await terminal.shows(`Done ${tries}`);
  } while (late() === tries);
  assert.match(terminal.screen(), /\n codegraph guesses src\/billing\/invoice\.ts.*\n *\n Done/);
  assert.doesNotMatch(terminal.screen(), /applyDiscount/);
  terminal.press("C-o");
  await terminal.shows(/invoice\.ts — applyDiscount:3/);
  assert.ok(!terminal.bytes.includes("\x1b[45m"));
});
