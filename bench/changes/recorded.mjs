// The patches that GPT-4 wrote in AutoCodeRover's recorded runs, and what their tests' logs say of each.
import { execFileSync, spawnSync } from "node:child_process";

/** What a check with no types could be expected to see. */
const KINDS = {
  "undefined name": /NameError: (?:global )?name/,
  "unbound local": /UnboundLocalError/,
  "missing member": /AttributeError: .* has no attribute/,
  "bad import": /ImportError: cannot import|ModuleNotFoundError/,
  "wrong arguments":
    /TypeError: .*(unexpected keyword|required (positional|keyword-only)|positional arguments? but|multiple values)/,
};

/** The first error of those kinds whose traceback ends in a line that the patch added. */
function mistakeIn(log, patch) {
  const added = new Set(patch.match(/(?<=^\+)(?!\+\+).*/gm)?.map((line) => line.trim()));
  const lines = log.split("\n");
  for (const [at, line] of lines.entries()) {
    const kind = Object.keys(KINDS).find((kind) => KINDS[kind].test(line));
    if (!kind) continue;
    // pytest marks the line with `>`, and Python prints it last.
    const before = lines.slice(Math.max(0, at - 6), at).filter((it) => !/^[\s^~]*$/.test(it));
    const code = (before.findLast((it) => it.startsWith(">")) ?? before.at(-1) ?? "").replace(/^>/, "").trim();
    if (code && added.has(code)) return { kind, error: line.trim(), code };
  }
}

/** Those of one project that solved their task, or died of a mistake in their own lines. Each patch counts once. */
export function recordedPatches(records, project) {
  const options = { cwd: records, encoding: "utf8", maxBuffer: 1 << 30 };
  const git = (...words) => execFileSync("git", words, options);
  const read = (path) => git("show", `HEAD:${path}`);
  // A partial clone may lack the largest.
  const readLog = (path) => spawnSync("git", ["show", `HEAD:${path}`], options).stdout;
  const paths = git("ls-tree", "-r", "--name-only", "HEAD", "results").split("\n");
  const found = new Map();
  for (const predictions of paths.filter((path) => /^results\/acr-[^/]*\/predictions_for_swebench\.json$/.test(path))) {
    const run = predictions.replace(/\/[^/]*$/, "");
    const { resolved } = JSON.parse(read(`${run}/new_eval_results/report.json`));
    for (const { instance_id: task, model_patch: patch } of JSON.parse(read(predictions))) {
      if (!task.includes(`__${project}-`) || found.has(patch)) continue;
      const log = paths.find((path) => path.startsWith(`${run}/new_eval_results/logs/${task}.`));
      const meta = paths.find(
        (path) => path.startsWith(`${run}/applicable_patch/${task}_`) && path.endsWith("/meta.json"),
      );
      const isSolved = resolved.includes(task);
      const mistake = log && !isSolved && mistakeIn(readLog(log), patch);
      if (!meta || !(isSolved || mistake)) continue;
      const { base_commit: base, version, patch: realFix } = JSON.parse(read(meta)).task_info;
      found.set(patch, { task, patch, mistake, base, version, realFix });
    }
  }
  return [...found.values()];
}
