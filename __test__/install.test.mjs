// `pi install`, from the packed tarball and from git, outside the checkout.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { pack } from "../scripts/release/pack.mjs";
import { BUILT, IS_WINDOWS, IS_WINE, PI, ROOT, TETHER } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const NAME = "pi-codegraph-native";
const PLATFORM = basename(BUILT);
const SIDECAR = `npm/${PLATFORM}/${basename(TETHER)}`;
const PROGRAMS = ["npm/mcp-tether", `npm/${NAME}.mjs`, SIDECAR];
const run = promisify(execFile);
/** pi runs npm.cmd through cmd.exe, and under Wine that npm never ends. */
const NOT_UNDER_WINE = { onWindows: !IS_WINE };

function piInstall(world, source, env) {
  const options = { cwd: world.home, env, timeout: 900_000 };
  return run(process.execPath, [PI.script, "install", source], options);
}

/** Serves a folder on loopback, and gives its URL. */
async function serve(folder, t) {
  const server = createServer(({ url }, response) => {
    const file = join(folder, new URL(url, "http://localhost").pathname);
    fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Packs this machine's build, and serves it as the only package of an npm registry. */
async function serveRegistry(world, t) {
  const folder = world.mkdir("registry");
  const url = await serve(folder, t);
  const tarball = `${url}/${basename(pack(dirname(BUILT), [PLATFORM], folder))}`;
  const manifest = JSON.parse(fs.readFileSync(join(folder, "package/package.json"), "utf8"));
  const versions = { [manifest.version]: { ...manifest, dist: { tarball } } };
  world.write(folder, { [NAME]: JSON.stringify({ name: NAME, "dist-tags": { latest: manifest.version }, versions }) });
  return url;
}

/** Installs the tarball with only Node and npm on PATH. Gives the installed folder. */
async function installTarball(world, t) {
  world.env.npm_config_registry = await serveRegistry(world, t);
  if (!IS_WINDOWS) {
    const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "npm"));
    fs.symlinkSync(candidates.find(fs.existsSync), join(world.bin, "npm"));
  }
  // Older pis install globally.
  world.env.npm_config_prefix = world.agentDir;
  await piInstall(world, `npm:${NAME}`, { ...world.env, ...(!IS_WINDOWS && { PATH: world.bin }) });
  return ["npm", "lib", "."].map((place) => join(world.agentDir, place, "node_modules", NAME)).find(fs.existsSync);
}

/** Serves a repository of the checkout's files, as they are now, over git's static HTTP protocol. */
async function serveRepository(world, t) {
  const folder = world.mkdir(`served/owner/${NAME}.git`);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"];
  const git = (...args) => run("git", [...identity, "--git-dir", folder, "--work-tree", ROOT, ...args], { cwd: ROOT });
  await run("git", ["init", "--bare", folder]);
  await git("add", ".");
  await git("commit", "--message", "Snapshot");
  await git("update-server-info");
  return `${await serve(join(world.folder, "served"), t)}/owner/${NAME}.git`;
}

async function assertAnswers(world) {
  const pi = await world.pi(await world.project("alpha"), { extensions: [] });
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.deepEqual(pi.notices, []);
  await pi.quit();
}

test("installed from the tarball with no cargo, pi answers a question", NOT_UNDER_WINE, async (world, t) => {
  await installTarball(world, t);
  await assertAnswers(world);
});

test("the tarball holds only what runs, with its run bits and no install script", NOT_UNDER_WINE, async (world, t) => {
  const folder = await installTarball(world, t);
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll("\\", "/"));
  assert.deepEqual(
    files.filter((file) => !/^(extensions?\/[\w/-]+\.ts|README(\.\w+)?\.md)$/.test(file)).sort(),
    ["LICENSE", "index.d.ts", "package.json", ...PROGRAMS, `npm/${PLATFORM}/addon.node`].sort(),
  );
  const { scripts, dependencies } = JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"));
  assert.deepEqual([scripts, dependencies], [undefined, undefined]);
  for (const file of PROGRAMS) fs.accessSync(join(folder, file), fs.constants.X_OK);
});

test("a sidecar that lost its run bit is repaired", { appliesIf: !IS_WINDOWS }, async (world, t) => {
  const sidecar = join(await installTarball(world, t), SIDECAR);
  fs.chmodSync(sidecar, 0o644);
  await assertAnswers(world);
  fs.accessSync(sidecar, fs.constants.X_OK);
});

test(
  "installed from a git URL, the package builds itself and pi answers a question",
  NOT_UNDER_WINE,
  async (world, t) => {
    await piInstall(world, await serveRepository(world, t), {
      // Outside `npm test`'s own settings, which would point the inner npm at the checkout.
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|path$)/i.test(name))),
      ...world.env,
      PATH: process.env.PATH,
      npm_config_offline: "true",
      CARGO_HOME: process.env.CARGO_HOME ?? join(homedir(), ".cargo"),
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
      // The libraries that `cargo test` has compiled bring the build from ten minutes to one.
      CARGO_TARGET_DIR: join(ROOT, "target"),
      PI_CODEGRAPH_PROFILE: "dev",
    });
    await assertAnswers(world);
  },
);
