// Processes and memory of a session at rest, after one answer.
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { EMPTY, INTEGRATIONS, OURS } from "../contenders.mjs";
import { megabytes } from "../proc.mjs";
import { interleave } from "../rounds.mjs";
import { differences, judge, median, number, spread, sum } from "../statistics.mjs";

const PROCESSES_TARGET = { relation: "at most", limit: 0 };
const MEMORY_TARGET = { relation: "under", limit: 6, unit: " MB", digits: 1 };
export const COLLECTOR = join(import.meta.dirname, "../probes/collector.mjs");
/** One collection only queues the finalizers whose memory the next one frees. */
const COLLECTIONS = 2;
/** V8 hands pages back from a background thread. */
const RELEASE_MS = 250;
const contenders = [EMPTY, ...INTEGRATIONS];

export async function collectGarbage(pi) {
  for (let collection = 0; collection < COLLECTIONS; collection++) {
    await pi.send("prompt", { message: "/collect" });
    await pause(RELEASE_MS);
  }
}

export const footprint = {
  contenders,
  projects: ["small"],
  rounds: 5,
  async run(stage, rounds) {
    await stage.holdDaemon();
    const samples = await interleave(rounds, contenders, async (contender) => {
      const pi = await stage.launch(contender, [COLLECTOR]);
      await stage.ask(pi);
      await collectGarbage(pi);
      const beside = stage.world.besideDaemons();
      const sample = {
        processes: beside.length,
        outside: sum(beside.map(({ pid }) => megabytes(pid, "Pss"))),
        resident: megabytes(pi.pid, "Rss"),
        anonymous: megabytes(pi.pid, "Anonymous"),
      };
      await stage.dismiss(pi);
      return sample;
    });
    const added = (contender, field) => differences(samples(contender, field), samples(EMPTY, field));
    const total = (contender) =>
      added(contender, "resident").map((inside, round) => inside + samples(contender, "outside")[round]);
    return {
      targets: [
        judge("Processes per session beside the daemon", samples(OURS, "processes"), PROCESSES_TARGET),
        judge("Memory added to pi", added(OURS, "resident"), MEMORY_TARGET),
      ],
      table: {
        title: "A session at rest",
        head: ["", "Processes", "Their memory (PSS)", "pi's memory (RSS)", "Added to pi", "Of that, not from files"],
        rows: contenders.map((contender) => [
          contender.name,
          spread(samples(contender, "processes")),
          spread(samples(contender, "outside"), " MB"),
          spread(samples(contender, "resident"), " MB"),
          spread(added(contender, "resident"), " MB", 1),
          spread(added(contender, "anonymous"), " MB", 1),
        ]),
      },
      headlines: {
        memory: (contender) =>
          contender === EMPTY
            ? ""
            : `${number(median(added(contender, "resident")))} + ${number(median(samples(contender, "outside")))} MB`,
      },
      chart: { title: "Memory per session, in and beside pi", unit: " MB", contenders: INTEGRATIONS, values: total },
    };
  },
};
