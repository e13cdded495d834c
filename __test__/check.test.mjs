// `check`, `tests` and `uses` for people and programs: in pi, and from a shell with no pi, no server and no index.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { EVERYWHERE, NODE } from "./support/commands.mjs";
import { BIN, IS_WINE } from "./support/programs.mjs";
import { lines } from "./support/samples.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const LIBRARY = {
  "src/csv.ts": lines("export function parse(line: string) {", '  return line.split(",");', "}"),
  "src/head.ts": lines('import * as csv from "./csv";', 'export const head = csv.parse("a");'),
  "src/date.ts": lines("export const today = () => 1;"),
  "test/head.test.ts": lines('import { head } from "../src/head";', 'it("has one", () => head);'),
  "test/date.test.ts": lines('import { today } from "../src/date";', 'it("is one", () => today());'),
};
const RENAMED = { "src/csv.ts": LIBRARY["src/csv.ts"].replace("parse", "split") };
const MENDED = { "src/head.ts": LIBRARY["src/head.ts"].replace("parse", "split") };
const PLACE = 'src/head.ts:2:25: broken, as parse was renamed to split: export const head = csv.parse("a");';

const library = (world, name = "app") => world.commitAll(world.write(world.mkdir(name), LIBRARY));

/** The exit status, the broken places and the changed files. */
async function checked(world, cwd, ...words) {
  const { code, stdout, stderr } = await world.shell(cwd, "check", "--json", ...words);
  assert.equal(stderr, "");
  const { breaks, files } = JSON.parse(stdout);
  return [code, breaks.flatMap(({ places }) => places.map(({ file, line }) => `${file}:${line}`)), files];
}
const BROKEN = [1, ["src/head.ts:2"], ["src/csv.ts"]];
const CLEAN = [0, [], []];

test("check lists the changed symbols, the broken places and the tests, and leaves nothing behind", async (world) => {
  const root = library(world);
  assert.deepEqual(await world.shell(root, "check"), {
    code: 0,
    stdout: "No source file differs from HEAD.\n",
    stderr: "",
  });
  world.write(root, { ...RENAMED, "src/new.ts": "export const fresh = 1;\n", "tsconfig.json": "{}" });
  const before = [fs.readdirSync(root), fs.statSync(join(root, ".git/index")).mtimeMs];
  const { code, stdout, stderr } = await world.shell(root, "check");
  assert.deepEqual([code, stderr], [1, ""]);
  assert.deepEqual(stdout.split("\n\n"), [
    "Changed:\n  src/csv.ts: removed parse; added split\n  src/new.ts: added fresh",
    PLACE,
    "Likely tests:\n  test/head.test.ts\nThe tests command lists all that can reach the change.",
    "Not the project's own source code, so not checked: tsconfig.json.",
    "2 source files changed against HEAD: 1 place broken.\n",
  ]);
  assert.deepEqual([fs.readdirSync(root), fs.statSync(join(root, ".git/index")).mtimeMs], before);
  assert.deepEqual(world.others(), []);
  const mended = await world.shell(world.write(root, MENDED), "check");
  assert.deepEqual(
    [mended.code, mended.stdout.split("\n").at(-2)],
    [0, "3 source files changed against HEAD: no break was found."],
  );
});

test("the JSON has the form that the manual gives", async (world) => {
  const root = world.write(library(world), RENAMED);
  const json = async (...words) => JSON.parse((await world.shell(root, ...words, "--json")).stdout);
  const frame = { format: 1, finished: true, unchecked: [], tests: ["test/head.test.ts"] };
  const text = 'export const head = csv.parse("a");';
  const place = { file: "src/head.ts", line: 2, column: 25, text, sure: true, role: "call", within: "head" };
  assert.deepEqual(await json("check"), {
    ...frame,
    base: world.git(root, "rev-parse", "HEAD").trim(),
    files: ["src/csv.ts"],
    syntaxErrors: [],
    symbols: [
      { name: "parse", file: "src/csv.ts", line: 1, change: "removed" },
      { name: "split", file: "src/csv.ts", line: 1, change: "added" },
    ],
    breaks: [
      {
        name: "parse",
        message: "parse was renamed to split",
        renamedTo: "split",
        causedBy: ["src/csv.ts"],
        places: [place],
        lessLikely: [],
      },
    ],
  });
  assert.deepEqual(await json("tests"), { ...frame, files: [{ file: "src/csv.ts", tests: frame.tests }] });
  world.write(root, LIBRARY);
  assert.deepEqual(await json("uses", "parse"), {
    ...frame,
    definitions: [
      { name: "parse", file: "src/csv.ts", line: 1, column: 17, text: "export function parse(line: string) {" },
    ],
    moreDefinitions: 0,
    places: [{ ...place, definition: 0, unlikely: false }],
    remarks: [],
  });
});

test("with a REF, only the branch's own changes count, committed or not", async (world) => {
  const root = library(world);
  world.git(root, "branch", "work");
  world.commitAll(world.write(root, { "src/date.ts": "export const now = () => 1;\n" }));
  world.git(root, "checkout", "work");
  world.commitAll(world.write(root, RENAMED));
  assert.deepEqual([await checked(world, root), await checked(world, root, "main")], [CLEAN, BROKEN]);
  assert.equal((await world.shell(root, "tests", "--base", "main")).stdout, "test/head.test.ts\n");
});

test("a wrong call gives 2 and a check that cannot finish gives 3, each with its remedy", async (world) => {
  const root = library(world);
  const fails = async (cwd, words, status, pattern) => {
    const { code, stdout, stderr } = await world.shell(cwd, ...words);
    assert.deepEqual([code, stdout], [status, ""], stderr);
    assert.match(stderr, pattern);
  };
  await fails(root, [], 2, /^Name a command.*--help/);
  await fails(root, ["check", "--fast"], 2, /--fast.*--help/);
  await fails(root, ["check", "a", "b"], 2, /one REF/);
  await fails(root, ["check", "nowhere\x1b[2J"], 2, /^git knows no commit nowhere␛\[2J\. Name a branch/);
  await fails(root, ["check", "--", "--output=x"], 2, /^git knows no commit --output=x/);
  await fails(root, ["uses", "who calls it"], 2, /is not a symbol's name/);
  await fails(root, ["tests", "nothing.ts"], 2, /^There is no file or folder nothing\.ts/);
  await fails(world.write(world.mkdir("bare"), LIBRARY), ["check"], 2, /not in a git repository.*git init/);
  await fails(world.home, ["uses", "parse"], 2, /too broad/);
  world.git(root, "checkout", "--orphan", "apart");
  await fails(
    world.commitAll(world.write(root, { more: "" })),
    ["check", "main"],
    3,
    /no commit in common.*--unshallow/,
  );

  const half = await world.shell(
    world.write(root, { "src/csv.ts": "export function split(line: string {\n" }),
    "check",
  );
  assert.equal(half.code, 3);
  assert.match(
    half.stdout,
    /A new syntax error is in src\/csv\.ts:1 \(Expected.*it could not be checked\. The check is not complete\.\n$/s,
  );
  world.env.PATH = world.bin;
  await fails(root, ["check"], 3, /git is not on PATH/);
});

test("uses and tests need no git, and give paths from where they are run", EVERYWHERE, async (world) => {
  const root = world.write(world.mkdir("app"), LIBRARY);
  assert.deepEqual((await world.shell(root, "uses", "parse")).stdout.split("\n"), [
    "src/csv.ts:1:17: defines parse: export function parse(line: string) {",
    'src/head.ts:2:25: use: export const head = csv.parse("a");',
    "",
  ]);
  const tests = async (cwd, ...paths) => (await world.shell(cwd, "tests", ...paths)).stdout;
  assert.equal(await tests(root, "src/date.ts", "src/head.ts"), "test/date.test.ts\ntest/head.test.ts\n");
  fs.mkdirSync(join(root, ".git"));
  assert.equal(await tests(join(root, "src"), "."), "../test/head.test.ts\n../test/date.test.ts\n");
  assert.deepEqual(await world.shell(root, "uses", "nothing"), {
    code: 0,
    stdout: "",
    stderr: "No file defines nothing.\n",
  });
});

test("a shallow clone, a worktree and a CRLF checkout", { onWindows: !IS_WINE }, async (world) => {
  const root = library(world);
  world.commitAll(world.write(root, { "src/more.ts": "" }));
  world.git(world.folder, "clone", "--depth=1", pathToFileURL(root).href, "shallow");
  world.git(world.folder, "clone", "--config=core.autocrlf=true", root, "crlf");
  world.git(root, "worktree", "add", "../beside");
  world.git(root, "worktree", "add", "trees/inside");
  assert.match(fs.readFileSync(join(world.folder, "crlf/src/csv.ts"), "utf8"), /\r\n/);
  for (const name of ["shallow", "crlf", "beside", "app/trees/inside"]) {
    const folder = join(world.folder, name);
    assert.deepEqual(await checked(world, folder), CLEAN, name);
    assert.deepEqual(await checked(world, world.write(folder, RENAMED)), BROKEN, name);
  }
  assert.deepEqual(await checked(world, root), CLEAN);
});

test("a repository with no commit, and one with SHA-256 names", async (world) => {
  const root = world.write(world.mkdir("app"), LIBRARY);
  world.git(root, "init", "--object-format=sha256");
  assert.deepEqual(await checked(world, root), [0, [], Object.keys(LIBRARY).sort()]);
  assert.deepEqual(await checked(world, world.commitAll(root)), CLEAN);
  assert.deepEqual(await checked(world, world.write(root, RENAMED)), BROKEN);
});

test("a project below the repository's root is checked by itself", async (world) => {
  const root = await world.project("top/packages/app", LIBRARY);
  const top = world.commitAll(world.write(join(world.folder, "top"), { "other.ts": "" }));
  world.write(top, { "other.ts": "export const other = 1;\n" });
  assert.deepEqual(await checked(world, world.write(root, RENAMED)), BROKEN);
});

test("a submodule is compared with the commit that the project records", async (world) => {
  const root = world.write(world.mkdir("app"), { "main.ts": lines('import { parse } from "./lib/src/csv";') });
  world.git(
    world.commitAll(root),
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    library(world, "upstream"),
    "lib",
  );
  assert.deepEqual(await checked(world, world.commitAll(root)), CLEAN);
  const broken = [1, ["main.ts:1"], ["lib/src/csv.ts", "lib/src/head.ts"]];
  world.write(join(root, "lib"), { ...RENAMED, ...MENDED });
  assert.deepEqual(await checked(world, root), broken);
  world.commitAll(join(root, "lib"));
  assert.deepEqual(await checked(world, root), broken);
});

test("a sparse checkout lacks files that were not deleted, and a tracked file counts though ignored", async (world) => {
  const root = world.write(library(world), { ".gitignore": "head.ts\n" });
  world.git(world.commitAll(root), "sparse-checkout", "set", "src");
  assert.deepEqual(await checked(world, root), CLEAN);
  assert.deepEqual(await checked(world, world.write(root, RENAMED)), BROKEN);
  assert.match((await world.shell(root, "check")).stdout, /Not checked out, so not searched: test\/date/);
  assert.match((await world.shell(root, "uses", "head")).stdout, /^src\/head\.ts:2:14: defines head/);
});

test("nothing runs that the repository names, and no git of its own", async (world) => {
  const origin = library(world, "origin");
  world.git(origin, "config", "uploadpack.allowFilter", "true");
  world.git(origin, "branch", "old");
  world.commitAll(world.write(origin, RENAMED));
  world.git(world.folder, "clone", "--filter=blob:none", pathToFileURL(origin).href, "app");
  const [root, marks] = [join(world.folder, "app"), world.mkdir("marks")];
  const program = (name, folder = ".git/hooks") => {
    world.write(root, { [`${folder}/${name}`]: `#!/bin/sh\ntouch '${marks}/${name}'\nexit 1\n` });
    fs.chmodSync(join(root, folder, name), 0o755);
    return join(root, folder, name);
  };
  const keys = "core.fsmonitor core.pager filter.own.clean filter.own.smudge diff.own.textconv diff.external";
  for (const key of [...keys.split(" "), "remote.origin.uploadpack"]) world.git(root, "config", key, program(key));
  for (const hook of ["post-index-change", "reference-transaction"]) program(hook);
  world.write(root, {
    ".gitattributes": "* diff=own\ndate.ts filter=own\n",
    "src/date.ts": "export const today = () => 22;\n",
  });
  const { PATH } = world.env;
  program("git", "node_modules/.bin");
  world.env.PATH = [join(root, "node_modules/.bin"), PATH].join(delimiter);

  assert.deepEqual(await checked(world, root), [3, [], []]);
  const { code, stdout } = await world.shell(root, "check", "origin/old");
  assert.equal(code, 3);
  assert.match(stdout, /The earlier text of src\/csv\.ts.* is not known/);
  assert.deepEqual(fs.readdirSync(marks), []);
  world.env.PATH = PATH;
  await world.run(["git", "diff", "origin/old"], { cwd: root });
  assert.notDeepEqual(fs.readdirSync(marks), []);
});

test("a link is not followed out of the project, and no control character is printed", async (world) => {
  const odd = "src/a\x1b[45m\x9b.ts";
  const root = world.write(library(world), {
    [odd]: 'import { parse } from "./csv"; // \x1b[2J\u202e\n',
    "lib/a.ts": "",
  });
  fs.rmSync(join(world.commitAll(root), "lib"), { recursive: true });
  fs.symlinkSync(world.write(world.mkdir("outside"), { "a.ts": "export const secret = 1;\n" }), join(root, "lib"));
  world.write(root, RENAMED);
  for (const words of [["check"], ["check", "--json"], ["uses", "parse"]]) {
    const { stdout } = await world.shell(root, ...words);
    assert.match(stdout, /45m/);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]|secret/u);
  }
  assert.ok((await checked(world, root))[1].includes(`${odd}:1`));
});

test("the manual's pre-commit hook refuses a broken commit, and its CI step fails on one", async (world) => {
  const manual = fs.readFileSync(join(BIN, "../../docs/check.md"), "utf8");
  const hook = manual.match(/```sh\n(#!\/bin\/sh\n.*?)```/s)[1];
  const step = manual.match(/^ +- run: (npx .*)$/m)[1];
  const root = library(world);
  // It stands for the package cache: `npx` finds an installed bin and runs it.
  fs.mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
  fs.symlinkSync(BIN, join(root, "node_modules/.bin/pi-codegraph-native"));
  fs.symlinkSync(BIN, join(world.bin, "pi-codegraph-native"));
  const npx = process.env.PATH.split(delimiter).map((folder) => join(folder, "npx"));
  fs.symlinkSync(npx.find(fs.existsSync), join(world.bin, "npx"));
  Object.assign(world.env, { npm_config_offline: "true", npm_config_update_notifier: "false" });
  world.write(root, { ".git/hooks/pre-commit": hook, ".git/info/exclude": "node_modules", ...RENAMED });
  fs.chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  world.git(root, "update-ref", "refs/remotes/origin/main", "HEAD");
  const commit = (...words) => world.run(["git", "commit", "--all", "--message=Rename", ...words], { cwd: root });
  const ci = async () => (await world.run(["sh", "-c", step], { cwd: root, env: { GITHUB_BASE_REF: "main" } })).code;

  const refused = await commit();
  assert.deepEqual([refused.code, refused.stderr.includes(PLACE)], [1, true]);
  assert.deepEqual([(await commit("--no-verify")).code, await ci()], [0, 1]);
  world.write(root, MENDED);
  assert.deepEqual([(await commit()).code, await ci()], [0, 0]);
});

test("a terminal sees progress, which is gone when the answer comes", NEEDS_TMUX, async (world) => {
  const root = world.write(library(world), RENAMED);
  const terminal = Terminal.running(world, root, ["sh"]);
  await terminal.prompt(`'${NODE}' '${BIN}' check`);
  assert.doesNotMatch(await terminal.shows(/1 place broken/), /Looking|Checking|Finding/);
  assert.match(terminal.bytes, /Looking for changes/);
});

test("in pi, check and tests take the same changes, with no index and no word to the model", async (world) => {
  const root = world.write(library(world), { ...RENAMED, "src/my page.ts": "export const page = 1;\n" });
  const pi = await world.pi(root);
  assert.deepEqual((await pi.command("check", /^Changed/)).split("\n\n").slice(1), [
    'parse was renamed to split, so these are broken:\n  src/head.ts:2: export const head = csv.parse("a");',
    "Likely tests:\n  test/head.test.ts\nThe tests command lists all that can reach the change.",
    "2 source files changed against HEAD: 1 place broken.",
  ]);
  assert.match(await pi.command("check main"), /against the merge base with main \(\w{10}\): 1 place broken\.$/);
  assert.match(await pi.command("check nowhere"), /^git knows no commit nowhere/);
  const tests = async (typed) => (await pi.command(`tests ${typed}`)).split("\n").slice(1);
  const [ofHead, ofDate] = ["src/head.ts: test/head.test.ts", "src/date.ts: test/date.test.ts"];
  assert.deepEqual(await tests(""), [
    "src/csv.ts: test/head.test.ts",
    "src/my page.ts: test/date.test.ts, test/head.test.ts",
  ]);
  assert.deepEqual(await tests("src/my page.ts"), ["src/my page.ts: test/date.test.ts, test/head.test.ts"]);
  assert.deepEqual(await tests("src/head.ts 'src/my page.ts' src/date.ts"), [
    ofHead,
    "src/my page.ts: test/date.test.ts, test/head.test.ts",
    ofDate,
  ]);
  assert.deepEqual((await tests("src")).slice(1, 3), [ofDate, ofHead]);
  assert.deepEqual([pi.model.requests, world.others()], [[], []]);
});

test("the CI step fails on a merge of a new caller with a rename on main", async (world) => {
  const root = library(world);
  world.git(root, "switch", "--create", "feature");
  world.commitAll(world.write(root, { "src/tail.ts": 'import { parse } from "./csv";\nparse("b");\n' }));
  world.git(root, "switch", "main");
  const renamed = Object.entries(LIBRARY).map(([path, text]) => [path, text.replaceAll("parse", "split")]);
  world.commitAll(world.write(root, Object.fromEntries(renamed)));
  // GitHub checks out the merge of a pull request into its base.
  world.git(root, "switch", "--detach");
  world.git(root, "merge", "--no-edit", "feature");
  const { code, stdout } = await world.shell(root, "check", "main");
  assert.match(stdout, /^src\/tail\.ts:1:10: broken, as src\/csv\.ts has no parse: /m);
  assert.equal(code, 1);
});

test("a file that has only stopped being tracked breaks nothing for sure", async (world) => {
  const root = library(world);
  world.git(root, "rm", "--quiet", "src/csv.ts");
  assert.equal((await world.shell(root, "check")).code, 1);
  world.write(root, { ".gitignore": "csv.ts\n" });
  const { code, stdout } = await world.shell(root, "check");
  assert.match(stdout, /possibly broken, as src\/csv\.ts is gone/);
  assert.equal(code, 0);
});

test("an import of a file that git ignores, or that is no code, is no mistake", async (world) => {
  const root = library(world);
  const imports = (...names) => names.map((name) => `import "./${name}";\n`).join("");
  world.write(root, { ".gitignore": "made.ts\n", "src/look.css": "", "src/app.ts": imports("made", "look.css") });
  assert.equal((await world.shell(root, "check")).code, 0);
  world.write(root, { "src/app.ts": imports("Look.css") });
  assert.match((await world.shell(root, "check")).stdout, /broken, as \.\/Look\.css leads to no file/);
});
