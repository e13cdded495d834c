// A scratch home with its own pi settings, projects and processes.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { describe as nodeDescribe, test as nodeTest } from "node:test";
import { promisify } from "node:util";
import { NODE, PARENT, startCommand } from "./commands.mjs";
import { Model } from "./model.mjs";
import { Pi } from "./pi.mjs";
import { Family, until } from "./processes.mjs";
import {
  BIN,
  CODEGRAPH,
  CODEGRAPH_NODE,
  codegraphScript,
  IS_WINDOWS,
  IS_WINE,
  PI,
  programOnPath,
  QUIET,
  ROOT,
} from "./programs.mjs";

const INDEX_CACHE = join(ROOT, "node_modules/.cache/test-indexes");
/** Shared by all worlds, or each pi would compile itself and our TypeScript again. */
const CODE_CACHE = join(ROOT, "node_modules/.cache/test-code");

/** Node's folder, and git's if there is one. */
function windowsFolders() {
  const hasGit = (folder) => fs.existsSync(join(folder, "git.exe"));
  return [dirname(process.execPath), ...process.env.PATH.split(delimiter).filter(hasGit)];
}

/** A small project whose one class is named after it. */
export const sourceOf = (name) => ({
  [`src/${name}.ts`]: [
    'import { round } from "./round";',
    `export class ${name}Cart {`,
    "  items: number[] = [];",
    "  total(): number {",
    `    const greeting = "hello from ${name}";`,
    "    const sum = this.items.reduce((left, right) => left + right, greeting.length);",
    "    return round(sum);",
    "  }",
    "}",
    "",
  ].join("\n"),
  "src/round.ts": "export function round(value: number): number {\n  return Math.round(value * 100) / 100;\n}\n",
});

export class World {
  family = new Family();
  folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "pcn-")));
  home = this.mkdir("home");
  agentDir = this.mkdir("home/agent");
  bin = this.mkdir("bin");
  pis = [];
  #providers = {};
  #models = [];

  /** `version` is codegraph's, or null for a machine without it. */
  constructor(version = CODEGRAPH.version) {
    this.version = version;
    const system = IS_WINDOWS ? windowsFolders() : ["/usr/bin", "/bin"];
    const { SystemRoot, ProgramFiles, PATHEXT, ComSpec, NODE_OPTIONS } = process.env;
    this.env = {
      ...(IS_WINDOWS && {
        SystemRoot,
        ProgramFiles,
        PATHEXT,
        ComSpec,
        USERPROFILE: this.home,
        TEMP: this.mkdir("tmp"),
      }),
      ...(IS_WINE && { NODE_OPTIONS }),
      ...QUIET,
      ...this.family.env,
      HOME: this.home,
      NODE_COMPILE_CACHE: join(CODE_CACHE, "node"),
      TMPDIR: this.mkdir("tmp"),
      PI_CODING_AGENT_DIR: this.agentDir,
      PATH: [this.bin, ...(version || IS_WINDOWS ? system : [this.#basicTools()])].join(delimiter),
    };
    if (!IS_WINDOWS) fs.symlinkSync(process.execPath, join(this.bin, "node"));
    fs.mkdirSync(CODE_CACHE, { recursive: true });
    // Wine cannot make a junction.
    if (!IS_WINE) fs.symlinkSync(CODE_CACHE, join(this.env.TMPDIR, "jiti"), "junction");
    this.write(this.home, { ".gitconfig": "[user]\nname = test\nemail = test@localhost\n" });
    if (version) this.install(codegraphScript(version));
  }

  /** In place of the system's folders, which may hold a codegraph. */
  #basicTools() {
    const folder = this.mkdir("tools");
    for (const name of ["git", "sh", "dirname", "readlink"]) fs.symlinkSync(programOnPath(name), join(folder, name));
    return folder;
  }

  /** Puts `script` on PATH as `codegraph`, the way that npm does. */
  install(script) {
    if (IS_WINDOWS) return this.write(this.bin, { "codegraph.cmd": `@"${process.execPath}" "${script}" %*\r\n` });
    fs.rmSync(join(this.bin, "codegraph"), { force: true });
    fs.symlinkSync(script, join(this.bin, "codegraph"));
  }

  mkdir(name) {
    fs.mkdirSync(join(this.folder, name), { recursive: true });
    return join(this.folder, name);
  }

  write(folder, files) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
      fs.writeFileSync(join(folder, name), text);
    }
    return folder;
  }

  settings(settings) {
    this.write(this.agentDir, { "codegraph.json": JSON.stringify(settings) });
  }

  async codegraph(cwd, ...args) {
    const script = codegraphScript(this.version ?? undefined);
    const running = promisify(execFile)(process.execPath, [script, ...args], {
      cwd,
      env: this.env,
      maxBuffer: 1 << 26,
    });
    running.child.stdin.end();
    return (await running).stdout;
  }

  git(cwd, ...args) {
    return execFileSync("git", args, { cwd, env: this.env, stdio: "pipe", encoding: "utf8", maxBuffer: 1 << 28 });
  }

  /** Makes `root` a repository with all its files in one commit. */
  commitAll(root) {
    if (!fs.existsSync(join(root, ".git"))) this.git(root, "init", "--initial-branch=main");
    this.git(root, "add", "--all");
    this.git(root, "commit", "--allow-empty", "--message=Work");
    return root;
  }

  /** Runs SQL on an index with codegraph's own Node, since Node 20 has no SQLite. */
  sql(root, statements, andThen = "") {
    const script = `const db = new (require("node:sqlite").DatabaseSync)(process.argv[1]); db.exec(process.argv[2]);`;
    return this.start([CODEGRAPH_NODE, "-e", script + andThen, join(root, ".codegraph/codegraph.db"), statements]);
  }

  /** A project indexed by the real codegraph. The same files are indexed only once. */
  async project(name, files = sourceOf(name.split("/").at(-1))) {
    const root = this.write(this.mkdir(name), files);
    const key = createHash("sha256").update(
      JSON.stringify([process.platform, this.version ?? CODEGRAPH.version, files]),
    );
    const cached = join(INDEX_CACHE, key.digest("hex").slice(0, 20));
    if (fs.existsSync(cached)) {
      fs.cpSync(cached, join(root, ".codegraph"), { recursive: true });
    } else {
      await this.codegraph(root, "init");
      const draft = `${cached}.${process.pid}`;
      fs.cpSync(join(root, ".codegraph"), draft, { recursive: true });
      // Another test file may have cached the same project meanwhile.
      await fs.promises.rename(draft, cached).catch(() => fs.promises.rm(draft, { recursive: true }));
    }
    return root;
  }

  /** A scripted model of its own, and the arguments that make a pi use it. */
  async model() {
    const model = new Model();
    const provider = `scripted${this.#models.push(model)}`;
    this.#providers[provider] = await model.listen();
    // Renamed into place, since another pi may be reading it.
    this.write(this.agentDir, { [provider]: JSON.stringify({ providers: this.#providers }) });
    fs.renameSync(join(this.agentDir, provider), join(this.agentDir, "models.json"));
    return { model, args: ["--provider", provider, "--model", "scripted"] };
  }

  /** Real pi in RPC mode, in a process group of its own. */
  async pi(cwd, { extensions = [ROOT], args = [], env = {}, runtime = [process.execPath, PI.script] } = {}) {
    const { model, args: modelArgs } = await this.model();
    const words = [...runtime.slice(1), "--mode", "rpc", ...modelArgs, ...extensions.flatMap((path) => ["-e", path])];
    const child = spawn(runtime[0], [...words, ...args], { cwd, env: { ...this.env, ...env }, detached: !IS_WINDOWS });
    const pi = new Pi(child, model, this.folder);
    this.pis.push(pi);
    await pi.send("get_state");
    return pi;
  }

  /** `pi -p`, to its end. */
  async print(cwd, prompt, ...steps) {
    const { model, args } = await this.model();
    model.steps = steps;
    const run = this.start([process.execPath, PI.script, ...args, "-e", ROOT, "-p", prompt], {
      cwd,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const [code] = await once(run.child, "close");
    return { code, stdout: run.stdout, stderr: run.stderr, model };
  }

  start(command, { env, ...options } = {}) {
    return startCommand(command, { cwd: this.folder, env: { ...this.env, ...env }, ...options });
  }

  async run(command, options) {
    const run = this.start(command, options);
    const code = await run.ended();
    return { code, stdout: run.stdout, stderr: run.stderr };
  }

  /** `pi-codegraph-native` from a shell, to its end. */
  shell(cwd, ...words) {
    return this.run([NODE, BIN, ...words], { cwd });
  }

  /** Starts a host that runs `command`, in which `{host}` stands for the host's pid. */
  host(command, { prefix = [], env, ...options } = {}) {
    return this.start([...prefix, NODE, PARENT], { env: { ...env, SERVER: JSON.stringify(command) }, ...options });
  }

  /** Waits until `pid` is none of the test's living processes. */
  exited(pid) {
    return this.family.gone((member) => member.pid === pid);
  }

  /** Every process of this world but the pis themselves. */
  others() {
    return this.family.list().filter(({ pid }) => !this.pis.some((pi) => pi.pid === pid));
  }

  /** codegraph's shared daemons, which alone are started with `--path`. */
  daemons() {
    return this.family.matching(/serve --mcp --path/);
  }

  tethers() {
    return this.family
      .matching(/mcp-tether(\.exe)? --parent/)
      .filter(({ ppid }) => this.pis.some((pi) => pi.pid === ppid));
  }

  /** Everything but the pis, the daemons and the daemons' own watchdogs. */
  besideDaemons() {
    const daemons = this.daemons().map(({ pid }) => pid);
    return this.others().filter(({ pid, ppid }) => !daemons.includes(pid) && !daemons.includes(ppid));
  }

  /** Waits until every spawned server has given way to the daemon. */
  attached() {
    const describe = () => `only the daemon is left: ${JSON.stringify(this.others())}`;
    return until(describe, () => this.daemons().length > 0 && this.besideDaemons().length === 0);
  }

  relative(path) {
    return relative(this.folder, path);
  }

  async end() {
    for (const { child } of this.pis) child.kill("SIGKILL");
    await this.family.killAll();
    for (const model of this.#models) model.close();
    await fs.promises.rm(this.folder, { recursive: true, force: true, maxRetries: 20, retryDelay: 100 });
  }
}

export function describe(name, ...rest) {
  const [body, { appliesIf = true } = {}] = rest.reverse();
  if (appliesIf) nodeDescribe(name, body);
}

/**
 * A test with a world of its own. In each, pi's output must stay its own and no handler may throw.
 * On Windows it runs only with `onWindows`. `appliesIf` is false where the platform or this pi has no such feature. `lacks` names a missing tool.
 */
export function test(name, ...rest) {
  const [body, { version, appliesIf = true, lacks, onWindows } = {}] = rest.reverse();
  if (!appliesIf || (IS_WINDOWS && !onWindows)) return;
  nodeTest(name, async (t) => {
    const missing = lacks?.();
    if (missing && process.env.CI) assert.fail(`This test needs ${missing}, and CI skips nothing.`);
    if (missing) return t.skip(`needs ${missing}`);
    const world = new World(version);
    t.after(() => world.end());
    await body(world, t);
    for (const pi of world.pis) {
      if (!pi.mayComplain) assert.equal(pi.stray, "");
      assert.deepEqual(
        pi.events.filter(({ type }) => type === "extension_error"),
        [],
      );
    }
  });
}
