// `pi install`, from a registry, a tarball and git, outside the checkout.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { pack, packageOf, VERSION } from "../scripts/release/pack.mjs";
import { PLATFORMS } from "../scripts/release/platforms.mjs";
import { publish } from "../scripts/release/publish.mjs";
import { npm } from "../scripts/release/tools.mjs";
import { assertWorksForANewcomer, installFromRegistry, NAME, piInstall } from "./support/newcomer.mjs";
import { BUILT, CODEGRAPH, IS_WINDOWS, IS_WINE, ROOT, TETHER } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const PLATFORM = basename(BUILT);
const SIDECAR = basename(TETHER);
const WORKFLOW = { GITHUB_SERVER_URL: "https://forge.invalid", GITHUB_REPOSITORY: "owner/name" };
const run = promisify(execFile);
/** pi runs npm.cmd through cmd.exe, and under Wine that npm never ends. */
const NOT_UNDER_WINE = { onWindows: !IS_WINE };

const manifestIn = (folder) => JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"));
let packed;

/** This machine's build, as the release packs it: the platform's package, then the main one. */
function ours() {
  if (!packed) {
    const folder = fs.mkdtempSync(join(tmpdir(), "pcn-"));
    process.on("exit", () => fs.rmSync(folder, { recursive: true }));
    packed = pack(dirname(BUILT), [PLATFORM], folder, WORKFLOW);
  }
  return packed;
}

/** One of codegraph's packages, as the checkout has installed it. */
async function upstream(world, name) {
  const [scope, tarball] = [dirname(CODEGRAPH.folder), join(world.folder, `${name}.tar`)];
  await run("tar", ["-cf", basename(tarball), "-C", scope, name], { cwd: world.folder });
  return { manifest: manifestIn(join(scope, name)), tarball };
}

/** Serves on loopback the file or the text that `find` gives for a path. Gives the URL. */
async function serve(t, find) {
  const server = createServer(({ url, headers }, response) => {
    const found = find(decodeURIComponent(new URL(url, "http://localhost").pathname).slice(1), headers.host);
    if (found?.text) response.end(found.text);
    else if (found && fs.existsSync(found)) fs.createReadStream(found).pipe(response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A registry of `packages` and codegraph's small one. */
async function serveRegistry(world, t, packages) {
  const all = [...packages, await upstream(world, "codegraph")];
  return serve(t, (path, host) => {
    const { manifest, tarball } = all.find((it) => it.manifest.name === path) ?? {};
    if (!manifest) return all.find((it) => basename(it.tarball) === path)?.tarball;
    const versions = { [manifest.version]: { ...manifest, dist: { tarball: `http://${host}/${basename(tarball)}` } } };
    return { text: JSON.stringify({ name: path, "dist-tags": { latest: manifest.version }, versions }) };
  });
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
  return `${await serve(t, (path) => join(world.folder, "served", path))}/owner/${NAME}.git`;
}

function filesIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll("\\", "/"))
    .filter((file) => !file.startsWith("node_modules/"))
    .sort();
}

/** Beside the main package or, in a global install, inside it. */
const platformFolder = (modules) =>
  [modules, join(modules, NAME, "node_modules")].map((it) => join(it, packageOf(PLATFORM))).find(fs.existsSync);

async function assertAnswers(world) {
  const pi = await world.pi(await world.project("alpha"), { extensions: [] });
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.deepEqual(pi.notices, []);
  await pi.quit();
}

test(
  "with no Rust and no codegraph, pi install gives notes, init gives explore, and the shell checks",
  { ...NOT_UNDER_WINE, version: null },
  async (world, t) => {
    const bundle = await upstream(world, `codegraph-${PLATFORM}`);
    await installFromRegistry(world, await serveRegistry(world, t, [...ours(), bundle]));
    await assertWorksForANewcomer(world);
  },
);

test(
  "the packages hold only what runs, with their run bits and no install script",
  NOT_UNDER_WINE,
  async (world, t) => {
    const modules = await installFromRegistry(world, await serveRegistry(world, t, ours()));
    const [main, own] = [join(modules, NAME), platformFolder(modules)];
    const bins = ["npm/mcp-tether", `npm/${NAME}.mjs`];
    assert.deepEqual(
      filesIn(main).filter((file) => !/^(extensions?\/[\w/-]+\.ts|README(\.\w+)?\.md)$/.test(file)),
      ["LICENSE", "index.d.ts", ...bins, "package.json"],
    );
    assert.deepEqual(filesIn(own), [
      "LICENSE",
      "README.md",
      "THIRD-PARTY-NOTICES.txt",
      "addon.node",
      SIDECAR,
      "package.json",
    ]);
    assert.match(fs.readFileSync(join(own, "THIRD-PARTY-NOTICES.txt"), "utf8"), /^tree-sitter-go .*\(MIT\)$/m);
    for (const file of [...bins.map((it) => join(main, it)), join(own, SIDECAR)])
      fs.accessSync(file, fs.constants.X_OK);

    for (const { scripts, repository } of [main, own].map(manifestIn)) {
      assert.deepEqual([scripts, repository.url], [undefined, "git+https://forge.invalid/owner/name.git"]);
    }
    const { dependencies, optionalDependencies, pi } = manifestIn(main);
    assert.deepEqual(Object.keys(dependencies), ["@colbymchenry/codegraph"]);
    assert.deepEqual(
      Object.entries(optionalDependencies),
      Object.keys(PLATFORMS).map((it) => [packageOf(it), VERSION]),
    );
    fs.accessSync(join(ROOT, pi.image.split(`/v${VERSION}/`)[1]));
    assert.equal(manifestIn(ROOT).optionalDependencies, undefined);
    if (!IS_WINDOWS) assert.match((await run(join(main, bins[0]), ["--version"])).stdout, /^mcp-tether \d/);
  },
);

test("a sidecar that lost its run bit is repaired", { appliesIf: !IS_WINDOWS }, async (world, t) => {
  const modules = await installFromRegistry(world, await serveRegistry(world, t, ours()));
  const sidecar = join(platformFolder(modules), SIDECAR);
  fs.chmodSync(sidecar, 0o644);
  await assertAnswers(world);
  fs.accessSync(sidecar, fs.constants.X_OK);
});

test("without its platform's package, each front names that and the remedy", NOT_UNDER_WINE, async (world, t) => {
  const modules = await installFromRegistry(world, await serveRegistry(world, t, ours().slice(-1)));
  const cause = new RegExp(`${packageOf(PLATFORM)} is not installed.*optional dependencies`);
  const pi = await world.pi(await world.project("alpha"), { extensions: [] });
  assert.deepEqual([(await pi.prompt()).tools, pi.notices.length], [[], 1]);
  assert.match(pi.notices[0], cause);
  const { code, stderr } = await world.run([process.execPath, join(modules, NAME, `npm/${NAME}.mjs`), "check"]);
  assert.match(stderr, cause);
  assert.equal(code, 3);
  if (!IS_WINDOWS) assert.match((await world.run([join(modules, NAME, "npm/mcp-tether")])).stderr, cause);
});

test("a package that names no repository is not published", () => {
  const unaddressed = [{ manifest: { name: NAME, version: VERSION }, tarball: "a.tgz" }];
  assert.throws(() => publish(unaddressed, ["help"]), /a\.tgz names no repository.*GITHUB_REPOSITORY/);
});

test("a tarball from a plain npm pack of a built clone installs and answers", NOT_UNDER_WINE, async (world, t) => {
  // A copy, since packing runs `prepare`, which would replace the files that other tests are using.
  const clone = world.mkdir("clone");
  const { scripts, ...manifest } = manifestIn(ROOT);
  for (const name of [".gitignore", "extension", "index.d.ts", `npm/${PLATFORM}`, ...Object.values(manifest.bin)]) {
    fs.cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  }
  world.write(clone, { "package.json": JSON.stringify(manifest) });
  const tarball = join(clone, npm(["pack", "--loglevel=error"], { cwd: clone }).trim());
  await installFromRegistry(world, await serveRegistry(world, t, [{ manifest, tarball }]));
  await assertAnswers(world);
});

test(
  "installed from a git URL, the package builds only itself, and pi answers with the codegraph that came along",
  { ...NOT_UNDER_WINE, version: null },
  async (world, t) => {
    await piInstall(world, await serveRepository(world, t), {
      // Outside `npm test`'s own settings, which would point the inner npm at the checkout.
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|path$)/i.test(name))),
      ...world.env,
      PATH: process.env.PATH,
      // The lock file names codegraph's very tarballs, which installing the checkout has left in your cache.
      ...Object.fromEntries(
        ["cache", "registry"].map((name) => [`npm_config_${name}`, npm(["config", "get", name]).trim()]),
      ),
      npm_config_prefer_offline: "true",
      CARGO_HOME: process.env.CARGO_HOME ?? join(homedir(), ".cargo"),
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
      // The libraries that `cargo test` has compiled bring the build from ten minutes to one.
      CARGO_TARGET_DIR: join(ROOT, "target"),
      PI_CODEGRAPH_PROFILE: "dev",
    });
    const host = fs.readdirSync(join(world.agentDir, "git")).find((name) => name.startsWith("127."));
    const clone = join(world.agentDir, "git", host, "owner", NAME);
    assert.equal((await run("git", ["status", "--porcelain"], { cwd: clone })).stdout, "");
    const installed = Object.keys(JSON.parse(fs.readFileSync(join(clone, "node_modules/.package-lock.json"))).packages);
    assert.deepEqual(
      installed,
      ["", `-${PLATFORM}`].map((end) => `node_modules/@colbymchenry/codegraph${end}`),
    );
    await assertAnswers(world);
  },
);
