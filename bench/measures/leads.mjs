// Whether a commit's subject leads to a file that the commit changed, and whether other talk gets leads.
import { readFileSync } from "node:fs";
import { goBefore, openRepository } from "../leads/commits.mjs";
import { leadsReady, OTHERS, ours, withLeads } from "../leads/finders.mjs";
import { timed } from "../rounds.mjs";
import { judge, median, number } from "../statistics.mjs";

const FOUND_TARGET = { relation: "at least", limit: 85, unit: "%" };
const CHATTER_TARGET = { relation: "at most", limit: 5 };
/** Written and labelled by a model, and kept out of all tuning. */
const NOT_ABOUT_CODE = readFileSync(new URL("../leads/not-about-code.txt", import.meta.url), "utf8")
  .trim()
  .split("\n");

async function replay(world, { root, commits }) {
  const trials = [];
  let chatter;
  for (const commit of commits) {
    const paths = await goBefore(world, root, commit);
    const own = await withLeads({ world, root }, async (session) => {
      await leadsReady(world.agentDir, commit.parent);
      const { ms, value } = await timed(() => ours(session, commit.subject));
      if (chatter === undefined) {
        chatter = 0;
        for (const prompt of NOT_ABOUT_CODE) chatter += Number((await ours(session, prompt)).files.length > 0);
      }
      return { ...value, ms };
    });
    const others = await Promise.all(Object.values(OTHERS).map((find) => find({ world, root, paths }, commit.subject)));
    const isHit = ({ files }) => files.some((file) => commit.changed.includes(file));
    trials.push([own, ...others].map((found) => ({ ...found, isHit: isHit(found) })));
  }
  return { chatter, byFinder: trials[0].map((_, finder) => trials.map((trial) => trial[finder])) };
}

const share = (trials) => (trials.filter(({ isHit }) => isHit).length / trials.length) * 100;
const cell = (trials) => {
  const lengths = trials.map(({ text }) => text.length).filter(Boolean);
  return `${number(share(trials))}% in ${number(median(lengths) || 0)}`;
};

export const leads = {
  contenders: [],
  needsRepositories: true,
  rounds: 100,
  async run({ world }, rounds, { repo: sources }) {
    const [targets, rows] = [[], []];
    for (const source of sources) {
      const repository = await openRepository(world, source, rounds);
      const { name, head, language, commits } = repository;
      const { chatter, byFinder } = await replay(world, repository);
      const [own] = byFinder;
      targets.push(
        judge(`A changed file among the leads, ${name}`, [share(own)], FOUND_TARGET),
        judge(`Leads on ${NOT_ABOUT_CODE.length} prompts not about code, ${name}`, [chatter], CHATTER_TARGET),
      );
      const silent = own.filter(({ files }) => files.length === 0).length;
      const time = `${number(median(own.map(({ ms }) => ms)))} ms`;
      rows.push([`${name} at ${head} (${language})`, commits.length, ...byFinder.map(cell), silent, time, chatter]);
    }
    const head = ["", "Commits", "Leads", ...Object.keys(OTHERS), "No leads", "Time", "Leads on other talk"];
    return { targets, table: { title: "A changed file is named, in so many characters", head, rows } };
  },
};
