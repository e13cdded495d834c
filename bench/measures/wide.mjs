// A checkout of 100,000 source files with no index, in real pi.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { edit, show } from "../../__test__/support/model.mjs";
import { django } from "../changes/projects/python.mjs";
import { SETTLED_MS } from "../changes/scoring.mjs";
import { megabytes } from "../proc.mjs";
import { number, sum } from "../statistics.mjs";

const FILES = 100_000;
const LARGEST_BYTES = 8192;
const SHOP = { "tax.py": "def levy_of(n):\n    return n\n", "cart.py": "from tax import levy_of\nlevy_of(1)\n" };

export const wide = {
  contenders: [],
  rounds: 1,
  async run({ world }) {
    const texts = django.source().flatMap(([, text]) => (text && text.length <= LARGEST_BYTES ? [text] : []));
    const filler = Array.from({ length: FILES }, (_, at) => [
      `part${at % 2000}/file${at}.py`,
      texts[at % texts.length],
    ]);
    const root = world.write(world.mkdir("wide"), { ...Object.fromEntries(filler), ...SHOP });
    world.git(root, "init");
    await pause(SETTLED_MS);
    const pi = await world.pi(root);
    await pi.prompt();
    const idle = megabytes(pi.pid, "Rss");
    const rows = [];
    const rename = (from, to) => edit("tax.py", from, to);
    for (const [title, step, expected] of [
      ["The first edit, a rename", rename("levy_of", "duty_of"), /cart\.py:2/],
      ["The next edit", rename("duty_of", "levy_of"), /mended/],
      ["A later one", rename("levy_of", "duty_of"), /cart\.py:2/],
      ["A look-up", show(["duty_of"]), /return n/],
    ]) {
      const { requests, note, text, isError } = await pi.prompt(step);
      assert.ok(!isError, text);
      const [ms, added] = [requests[1].at - requests[0].at, megabytes(pi.pid, "Rss") - idle];
      rows.push([title, `${number(ms)} ms`, expected.test(note + text) ? "yes" : "no", `${number(added)} MB`]);
    }
    const size = number(sum(filler.map(([, text]) => text.length)) / 1e6);
    const title = `A checkout of ${number(FILES)} source files (${size} MB), with no index`;
    return {
      targets: [],
      table: { title, head: ["", "The whole step", "Answered in it", "Memory added to pi"], rows },
    };
  },
};
