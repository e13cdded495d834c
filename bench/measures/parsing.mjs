// How many of a sound project's files `check` cannot read, when all of them are new.
import { spawnSync } from "node:child_process";
import { BIN } from "../../__test__/support/programs.mjs";
import { share } from "../changes/scoring.mjs";
import { KEPT_OUT, TUNED_ON } from "../changes/subjects.mjs";
import { judge, sum } from "../statistics.mjs";

/** The larger ones take minutes, and Django and ESLint have files that are invalid on purpose. */
const EXACT = ["flask", "click", "zod", "express", "tldraw"];
const BY_GRAMMAR = ["gin", "jsoup", "regex-syntax", "redis"];

function read(world, name) {
  const subject = TUNED_ON[name] ?? KEPT_OUT[name];
  const root = world.write(world.mkdir(name), Object.fromEntries(subject.source()));
  world.git(root, "init");
  const options = { cwd: root, env: world.env, maxBuffer: 1 << 30 };
  const { files, unchecked } = JSON.parse(spawnSync(process.execPath, [BIN, "check", "--json"], options).stdout);
  const count = (wanted) => unchecked.find(({ reason }) => reason === wanted)?.files.length ?? 0;
  const title = `${subject.spec} (${subject.language})`;
  return { title, files: files.length, errors: count("syntax-error"), gaps: count("partly-parsed") };
}

export const parsing = {
  contenders: [],
  rounds: 1,
  run({ world }) {
    const [exact, others] = [EXACT, BY_GRAMMAR].map((names) => names.map((name) => read(world, name)));
    const misread = sum(exact.map(({ errors, gaps }) => errors + gaps));
    const none = { relation: "at most", limit: 0 };
    return {
      targets: [
        judge("Valid Python, JavaScript and TypeScript files that are misread", [misread], none),
        judge(
          "Valid files in other languages that are called a syntax error",
          [sum(others.map((it) => it.errors))],
          none,
        ),
      ],
      table: {
        title: "Reading valid files",
        head: ["", "Called a syntax error", "Named as partly parsed"],
        rows: [...exact, ...others].map(({ title, files, errors, gaps }) => [title, errors, share([gaps, files])]),
      },
    };
  },
};
