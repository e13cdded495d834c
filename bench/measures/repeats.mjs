// How much source the model is sent twice over one task's questions, and what leaving it out costs.
import assert from "node:assert/strict";
import { sourceLines } from "../../__test__/support/answers.mjs";
import { withSession } from "../addon.mjs";
import { MANY_ANSWERS, manyAnswers } from "../answers.mjs";
import { INTEGRATIONS, OURS } from "../contenders.mjs";
import { interleave, timed } from "../rounds.mjs";
import { judge, median, number, spread, sum } from "../statistics.mjs";

const SHARE_TARGET = { relation: "under", limit: 6, unit: "%", digits: 1 };
const TIME_TARGET = { relation: "under", limit: 10, unit: " ms", digits: 1 };
/** The counts are the same in every round, but a time needs many samples. */
const TIMINGS_PER_ROUND = 50;

const characters = (texts) => sum(texts.map(({ length }) => length));

/** A cut can take a file's heading away, so each line is looked up in the whole answer to find its file. */
function linesSent(sent, whole) {
  const given = Map.groupBy(sourceLines(whole), ({ number, code }) => `${number}\t${code}`);
  return sourceLines(sent).flatMap(({ file, number, code }) => {
    const matches = given.get(`${number}\t${code}`) ?? [];
    return matches.find((line) => line.file === file) ?? matches.at(-1) ?? [];
  });
}

async function sample(stage, contender, whole) {
  const pi = await stage.launch(contender);
  for (const question of stage.project.questions) await stage.ask(pi, question);
  const sent = pi.model.requests.at(-1).results;
  assert.equal(sent.length, whole.length);
  await stage.dismiss(pi);
  const lines = sent.flatMap((text, at) => linesSent(text, whole[at])).map((line) => JSON.stringify(line));
  const distinct = new Set(lines).size;
  return { lines: lines.length, distinct, share: (1 - distinct / lines.length) * 100, sent: characters(sent) };
}

function timeOmitting(stage, answers, timings) {
  return withSession(stage, async (session) => {
    const times = [];
    while (times.length < timings) {
      const { ms, value: shorter } = await timed(() => session.omitRepeats(answers));
      assert.ok(shorter.some(Boolean), "no repeat was left out");
      times.push(ms);
    }
    return times;
  });
}

export const repeats = {
  contenders: INTEGRATIONS,
  projects: ["large"],
  rounds: 1,
  async run(stage, rounds) {
    const bare = await stage.holdDaemon();
    const whole = [];
    for (const question of stage.project.questions) whole.push(await bare.explore(question));
    const samples = await interleave(rounds, INTEGRATIONS, (contender) => sample(stage, contender, whole));
    const answers = manyAnswers(whole);
    const size = `${number(characters(answers.map(({ text }) => text)) / 1e6, 1)} million characters`;
    const times = await timeOmitting(stage, answers, rounds * TIMINGS_PER_ROUND);
    const saved = (contender) => characters(whole) - median(samples(contender, "sent"));
    return {
      targets: [
        judge("Source lines sent that are repeats", samples(OURS, "share"), SHARE_TARGET),
        judge(`Leaving out the repeats of ${MANY_ANSWERS} answers (${size})`, times, TIME_TARGET),
      ],
      table: {
        title: `Repeats over ${whole.length} overlapping questions`,
        head: ["", "Source lines sent", "Different lines", "Repeats", "Characters sent", "Fewer than codegraph gave"],
        rows: INTEGRATIONS.map((contender) => [
          contender.name,
          spread(samples(contender, "lines")),
          spread(samples(contender, "distinct")),
          spread(samples(contender, "share"), "%", 1),
          spread(samples(contender, "sent")),
          `${number(saved(contender))} (${number((saved(contender) / characters(whole)) * 100, 1)}%)`,
        ]),
      },
      chart: {
        title: "Source lines sent that are repeats",
        unit: "%",
        contenders: INTEGRATIONS,
        values: (contender) => samples(contender, "share"),
      },
    };
  },
};
