// Makes random changes to a project, asks about each at once, and checks the answer against the disk.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sourceLines } from "./answers.mjs";
import { keepRunning } from "./edits.mjs";
import { bash, edit, explore, write } from "./model.mjs";
import { seeded } from "./random.mjs";

/** Ignored files twice a second, and a source file five times a second in bursts. */
const DEV_SERVER = `globalThis.tick = (globalThis.tick ?? 0) + 1;
  fs.mkdirSync("dist", { recursive: true });
  fs.writeFileSync("dist/bundle.js", "// " + tick);
  tick % 2 ? fs.writeFileSync("db.sqlite3-journal", "") : fs.rmSync("db.sqlite3-journal", { force: true });
  if (tick % 50 < 15) fs.writeFileSync("generated.ts", "export const revision = " + tick + ";")`;

export const CONDITIONS = {
  "with a watcher": {},
  "with no watcher": { env: { CODEGRAPH_NO_WATCH: "1" } },
  "beside a busy dev server": { start: (world, root) => keepRunning(world, root, 200, DEV_SERVER) },
};

const COMMIT = "git add -A src; git commit -qm Work --allow-empty";

class Changes {
  #made = 0;

  constructor(world, root, random) {
    Object.assign(this, { world, root, random });
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  /** Each file under src holds one function. */
  onDisk() {
    const files = readdirSync(join(this.root, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
    return files.sort().map((name) => {
      const text = readFileSync(join(this.root, "src", name), "utf8");
      return { path: `src/${name}`, text, name: text.match(/function (\w+)/)[1] };
    });
  }

  /** Names share no word, so that one cannot stand in for another in an answer. */
  fresh(name = `q${(++this.#made).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}z_${this.#made}`) {
    const lines = Array.from(
      { length: 1 + this.random() * 6 },
      () => `  total += ${Math.floor(this.random() * 1e9)};\n`,
    );
    const text = `${"\n".repeat(this.random() * 3)}export function ${name}() {\n  let total = 0;\n${lines.join("")}  return total;\n}\n`;
    const folder = this.pick(["src", dirname(this.pick(this.onDisk())?.path ?? "src/a"), `src/new${this.#made}`]);
    return { name, text, path: `${folder}/f${this.#made}.ts` };
  }

  /** Each gives the name to ask about, and the model's calls that make the change. */
  kinds() {
    const [old, made] = [this.pick(this.onDisk()), this.fresh()];
    const put = ({ path, text }) => `mkdir -p ${dirname(path)}; printf %s '${text}' > ${path}`;
    const revised = { ...this.fresh(old.name), path: old.path };
    const isPlenty = this.onDisk().length > 5;
    return {
      write: () => [made.name, write(made.path, made.text)],
      edit: () => [old.name, edit(old.path, old.text, revised.text)],
      rename: () => [this.pick([old.name, made.name]), edit(old.path, old.name, made.name)],
      bash: () => [made.name, bash(put(made))],
      "move a file": () => [old.name, bash(`mkdir -p ${dirname(made.path)}; mv ${old.path} ${made.path}`)],
      "move a folder": () => [
        old.name,
        bash(dirname(old.path) === "src" ? put(revised) : `mv ${dirname(old.path)} src/moved${this.#made}`),
      ],
      delete: () => [old.name, bash(isPlenty ? `rm ${old.path}` : put(revised))],
      checkout: () => [
        made.name,
        bash(`${COMMIT}; git checkout -qb b${this.#made}; ${put(made)}; ${COMMIT}; git checkout -q main`),
        ...this.pick([[], [bash(`git checkout -q b${this.#made}; git branch -qM main`)]]),
      ],
      stash: () => [
        old.name,
        bash(`${COMMIT}; ${put(revised)}`),
        bash("git stash -q"),
        ...this.pick([[], [bash("git stash pop -q")]]),
      ],
      rebase: () => {
        const later = { ...this.fresh(), path: `${dirname(made.path)}/later${this.#made}.ts` };
        const branch = `${COMMIT}; git branch -f base; ${put(made)}; ${COMMIT}; git checkout -q base; ${put(revised)}; ${COMMIT}; git checkout -q main`;
        return [later.name, bash(branch), bash("git rebase -q base"), write(later.path, later.text)];
      },
      "200 files": () => {
        const many = Array.from({ length: 200 }, (_, at) => ({
          ...this.fresh(),
          path: `src/bulk/${at % 10}/f${at}.ts`,
        }));
        this.world.write(this.world.folder, { "many.sh": many.map(put).join("\n") });
        return [
          this.pick(many).name,
          bash(`git rm -qrf --ignore-unmatch src/bulk; rm -rf src/bulk; sh ${this.world.folder}/many.sh`),
        ];
      },
      "with no daemon": async () => {
        for (const { pid } of this.world.daemons()) process.kill(pid, "SIGTERM");
        await this.world.family.gone(({ command }) => command.includes("--mcp --path"));
        this.world.write(this.root, { [revised.path]: revised.text, [made.path]: made.text });
        return [this.pick([old.name, made.name])];
      },
    };
  }

  /** What is wrong with an answer about `name`, if anything. */
  fault(name, { text, isError }) {
    const quoted = sourceLines(text).filter(({ file }) => file.startsWith("src/"));
    const read = (file) => (existsSync(join(this.root, file)) ? readFileSync(join(this.root, file), "utf8") : "");
    const wrong = quoted.find(({ file, number, code }) => read(file).split("\n")[number - 1] !== code);
    const truth = this.onDisk().find((file) => file.name === name);
    const isQuoted = (code, at) => !code || quoted.some((line) => line.file === truth.path && line.number === at + 1);
    const gone = text
      .replace(/^\[.*/, "")
      .match(/src\/[\w/]+\.ts/g)
      ?.find((file) => !read(file));
    if (isError || wrong || gone) return `an error, or a line or a file that is not on disk: ${wrong?.code ?? gone}`;
    if (truth) return truth.text.split("\n").every(isQuoted) ? undefined : "its source is missing";
    return text.startsWith(`[No symbol in the index is named ${name}`) ? undefined : "it is not said to be gone";
  }
}

/** Fails on any wrong answer that has no warning. Gives the counts. */
export async function changeAndAsk(world, { env, start }, { seed, count }) {
  const root = world.mkdir("project");
  world.mkdir("project/src");
  const changes = new Changes(world, root, seeded(seed));
  for (let file = 0; file < 12; file++) {
    const { path, text } = changes.fresh();
    world.write(root, { [path]: text });
  }
  world.commitAll(world.write(root, { ".gitignore": "dist\ndb.sqlite3*\n" }));
  await world.codegraph(root, "init");
  await start?.(world, root);
  const pi = await world.pi(root, { env });
  const counts = { right: 0, wrongAndWarned: 0, rightButWarned: 0 };
  const names = Object.keys(changes.kinds());
  const first = Math.floor(changes.random() * names.length);
  for (let step = 0; step < count; step++) {
    // Every kind comes once before any comes at random.
    const kind = step < names.length ? names[(first + step) % names.length] : changes.pick(names);
    const [name, ...calls] = await changes.kinds()[kind]();
    const isInOneMessage = calls.length > 0 && changes.random() < 0.3;
    const last = isInOneMessage ? [calls.pop(), explore(name)] : explore(name);
    const { results } = await pi.prompt(...calls, last);
    const answer = results.find(({ toolName }) => toolName === "codegraph_explore");
    assert.deepEqual(
      results.filter((result) => result !== answer && result.isError),
      [],
    );
    const fault = changes.fault(name, answer);
    const isWarned = answer.isError || answer.details.warning !== undefined;
    assert.ok(!fault || isWarned, `step ${step} (${kind}) is wrong with no warning: ${fault}\n${answer.text}`);
    if (fault) counts[kind] = (counts[kind] ?? 0) + 1;
    counts[fault ? "wrongAndWarned" : "right"]++;
    if (!fault && isWarned) counts.rightButWarned++;
    // Keeps each request, and what the harness remembers, small.
    if (step % 20 === 19) {
      await pi.send("new_session");
      pi.forget();
    }
  }
  return counts;
}
