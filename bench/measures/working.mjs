// The characters that a session of questions, reads and edits sends, against what codegraph gave.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { recoverSource, sourceLines } from "../../__test__/support/answers.mjs";
import { edit, read } from "../../__test__/support/model.mjs";
import { OURS } from "../contenders.mjs";
import { judge, number, sum } from "../statistics.mjs";

const TARGET = { relation: "at least", limit: 30, unit: "%", digits: 1 };

/** Adds a line below the first shown one that opens a block, and that the file has only once. */
function insertion(root, answer) {
  const opensOnce = ({ file, code }) =>
    /\) \{$/.test(code) && readFileSync(join(root, file), "utf8").split(code).length === 2;
  const { file, code } = sourceLines(answer).find(opensOnce);
  return edit(file, code, `${code}\n// Checked.`);
}

export const working = {
  contenders: [OURS],
  projects: ["large"],
  rounds: 1,
  async run(stage) {
    const { root, project } = stage;
    const bare = await stage.holdDaemon();
    const pi = await stage.launch(OURS);
    const [steps, originals] = [[], new Map()];
    const ask = async (kind, question) => {
      await stage.ask(pi, question);
      steps.push({ kind, whole: await bare.explore(question) });
      return steps.at(-1).whole;
    };
    const use = async (call) => {
      const { text, isError } = await pi.prompt(call);
      assert.ok(!isError, text);
      steps.push({ whole: text, path: call.name === "read" ? call.args.path : undefined });
    };
    for (let at = 0; at < project.questions.length; at += 2) {
      const [opening, closer] = project.questions.slice(at);
      await use(read(sourceLines(await ask("A task's first question", opening))[0].file));
      const change = insertion(root, await ask("A second one, after a read", closer));
      const file = join(root, change.args.path);
      if (!originals.has(file)) originals.set(file, readFileSync(file));
      await use(change);
      await ask("That one again, after an edit", closer);
    }
    const sent = pi.model.requests.at(-1).results;
    const recovered = recoverSource(steps.map(({ path }, at) => ({ path, text: sent[at] })));
    for (const [at, step] of steps.entries()) {
      if (step.kind) assert.deepEqual(recovered[at], sourceLines(step.whole), "a line cannot be recovered");
      step.sent = sent[at];
    }
    await stage.dismiss(pi);
    for (const [file, text] of originals) writeFileSync(file, text);

    const total = (some, field) => sum(some.map((step) => step[field].length));
    const fewer = (some) => (1 - total(some, "sent") / total(some, "whole")) * 100;
    const row = ([label, some]) => [
      label,
      number(total(some, "whole")),
      number(total(some, "sent")),
      `${number(fewer(some), 1)}%`,
    ];
    const answers = steps.filter(({ kind }) => kind);
    const groups = [
      ...Map.groupBy(answers, ({ kind }) => kind),
      ["All answers", answers],
      ["With the reads and edits", steps],
    ];
    return {
      targets: [judge("Fewer characters than codegraph gave, over a working session", [fewer(answers)], TARGET)],
      table: {
        title: "Characters over a working session",
        head: ["", "Given", "Sent", "Fewer"],
        rows: groups.map(row),
      },
    };
  },
};
