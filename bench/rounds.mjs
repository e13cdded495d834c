// Takes samples in turns, so that a change in the machine's speed reaches every contender alike.

/** Gives `samples(contender, field)`: a list with one value a round, so that two lists pair up. */
export async function interleave(rounds, contenders, sample) {
  const taken = new Map(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < rounds; round++) {
    const first = round % contenders.length;
    const order = [...contenders.slice(first), ...contenders.slice(0, first)];
    // Rotation alone would have each one always follow the same other.
    if (Math.floor(round / contenders.length) % 2 === 1) order.reverse();
    for (const contender of order) taken.get(contender).push(await sample(contender, round));
  }
  return (contender, field) => taken.get(contender).map((values) => values[field]);
}

export async function timed(work) {
  const began = performance.now();
  const value = await work();
  return { ms: performance.now() - began, value };
}

/** One prompt with one call, timed from the tool's start to its end. */
export async function timedCall(pi, call) {
  const moment = (wanted) => pi.event(({ type }) => type === wanted, pi.events.length).then(() => performance.now());
  const [began, ended, result] = await Promise.all([
    moment("tool_execution_start"),
    moment("tool_execution_end"),
    pi.prompt(call),
  ]);
  return { ...result, ms: ended - began };
}
