// What a compiler and a traced run say of a project. It takes minutes, so each part is kept once it is found.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seeded } from "../../__test__/support/random.mjs";
import { CACHE } from "../projects.mjs";
import { bodiesIn } from "./bodies.mjs";
import { breaksIn } from "./breaks.mjs";
import { brokenBy } from "./errors.mjs";
import { harmlessIn } from "./harmless.mjs";
import { byLine, commonestIn, hitsOf, referencesIn } from "./references.mjs";
import { lineAt, memoized } from "./text.mjs";
import { writeFiles } from "./tools.mjs";

/** Raise it when the way that the truth is found changes. */
const FORMAT = 3;
const PARTS = {
  references: referencesIn,
  commonest: commonestIn,
  breaks: breaksIn,
  harmless: harmlessIn,
  bodies: bodiesIn,
};
const CALLED_BY_THE_LANGUAGE = /^(__.*__|_|constructor|main|init)$/;

export async function truthOf(name, subject, parts = Object.keys(PARTS)) {
  const kept = join(CACHE, `truth-${FORMAT}-${name}.json`);
  const truth = fs.existsSync(kept) ? JSON.parse(fs.readFileSync(kept, "utf8")) : {};
  const missing = parts.filter((part) => !truth[part] && (part !== "bodies" || subject.trace));
  if (missing.length === 0) return truth;

  console.error(`Finding the ${missing.join(", ")} of ${subject.spec}, once.`);
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "truth-")));
  let project;
  try {
    project = await open(subject, join(scratch, name), truth.references);
    truth.judged = project.judge.judged;
    for (const part of missing) {
      truth[part] = await PARTS[part](project);
      fs.writeFileSync(`${kept}.draft`, JSON.stringify(truth));
      fs.renameSync(`${kept}.draft`, kept);
    }
  } finally {
    await project?.judge.close?.();
    fs.rmSync(scratch, { recursive: true });
  }
  return truth;
}

/**
 * `subject.dialect.judge` gives `judged`, `definitions`, `errors(changes, paths)`, and either `hitsOf(definition)` or
 * what `hitsOf` in references.mjs needs. A definition has the offsets of its name (`at`), of its whole text (`start`,
 * `end`), of the inside of a function's `body`, and of the inside of an interface (`members`). Where a whole check
 * is slow, `suspectsOf(definition, references)` gives the files to check after an edit.
 */
async function open(subject, root, known = []) {
  const files = Object.fromEntries(subject.source());
  writeFiles(root, files);
  const language = subject.dialect;
  const judge = await language.judge(root, files, subject);
  const project = { subject, root, files, language, judge };
  const definitions = judge.definitions
    .filter(({ path, name }) => subject.isOwn(path) && /^[\w$]+$/.test(name) && !CALLED_BY_THE_LANGUAGE.test(name))
    .map((one) => ({ ...one, line: lineAt(files[one.path], one.at), order: seeded(`${one.path}:${one.at}`)() }))
    .sort((a, b) => a.order - b.order);
  const referencesTo = memoized(
    async (definition) =>
      known.find((one) => ["path", "line", "name"].every((key) => one[key] === definition[key])) ??
      byLine(files, judge.hitsOf?.(definition) ?? (await hitsOf(definition, project))),
  );
  return { ...project, definitions, referencesTo, brokenAfter: brokenBy(judge) };
}
