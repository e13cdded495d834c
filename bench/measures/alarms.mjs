// What `check` says of real commits. They were merged, so every sure break counts as false.
import { commitsIn } from "../changes/history.mjs";
import { cloneOf } from "../changes/replays.mjs";
import { share } from "../changes/scoring.mjs";
import { judge, median, number, quantile, spread } from "../statistics.mjs";

async function replay({ name, head, title, isKeptOut, git, check }, count, explain) {
  const outcomes = [];
  for (const { commit, parent } of commitsIn(git, head, count)) {
    git("checkout", "--quiet", "--force", commit);
    const { ms, status, places } = await check(parent);
    outcomes.push({ ms, status, possible: places.filter(({ sure }) => !sure).length });
    if (explain && !isKeptOut && status !== 0) console.error(`${name} ${commit} gives ${status}`);
  }
  return { title, isKeptOut, outcomes };
}

const withStatus = (outcomes, wanted) => [outcomes.filter(({ status }) => status === wanted).length, outcomes.length];
const possibleIn = (outcomes) => outcomes.map(({ possible }) => possible);

function targetsOf(outcomes) {
  const [alarms, all] = withStatus(outcomes, 1);
  const atMost = (measure, value, limit, more) =>
    judge(`${measure}, kept out`, [value], { relation: "at most", limit, ...more });
  return [
    atMost(`Of ${number(all)} merged commits, those with a sure break`, (100 * alarms) / all, 0.2, {
      unit: "%",
      digits: 1,
    }),
    atMost("Possible places on a merged commit, median", median(possibleIn(outcomes)), 0),
    atMost("Possible places on a merged commit, 95th percentile", quantile(possibleIn(outcomes), 0.95), 10),
  ];
}

const row = ({ title, outcomes }) => [
  title,
  share(withStatus(outcomes, 1)),
  share(withStatus(outcomes, 3)),
  ...[0.95, 1].map((part) => number(quantile(possibleIn(outcomes), part))),
  spread(
    outcomes.map(({ ms }) => ms),
    " ms",
  ),
];

export const alarms = {
  contenders: [],
  needsRepositories: true,
  rounds: 125,
  async run({ world }, rounds, { repo: sources, explain }) {
    const replays = [];
    for (const source of sources) replays.push(await replay(cloneOf(world, source), rounds, explain));
    const keptOut = replays.filter(({ isKeptOut }) => isKeptOut).flatMap(({ outcomes }) => outcomes);
    return {
      targets: keptOut.length > 0 ? targetsOf(keptOut) : [],
      table: {
        title: "Alarms on merged commits",
        head: ["", "A sure break", "Not finished", "Possible places, 95th percentile", "At most", "Time"],
        rows: replays.map(row),
      },
    };
  },
};
