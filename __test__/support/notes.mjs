// Reads a note as a model would.

const PLACE_WITH_TEXT = /^(.+?):(\d+): .*$/;

/** `src/{a.ts, b.ts}; c.ts:1, :4; d.ts (6 calls) and 3 more files` gives the four paths. */
function pathsIn(list) {
  const spread = list
    .replace(/(^| and )\d+ (more )?files?$/, "")
    .replace(/([^;{ ][^;{]*)\{(.*?)\}/g, (_, folder, names) => folder + names.replaceAll(", ", `; ${folder}`));
  return spread
    .split(/; |, (?!:)/)
    .map((entry) => entry.replace(/:\d+(, :\d+)*$| \(\d+ \w+\)$/, ""))
    .filter(Boolean);
}

/** The note with no frame and no source text, and with each break on one line. */
export function inBrief(note) {
  const rows = note.replace(/^\[(codegraph: )?|\]$/g, "").split("\n");
  let [text, file] = ["", undefined];
  for (const row of rows) {
    const [, path, line] =
      (!/^(Possibly|Still to)|\. (Not yet edited|Possibly): /.test(row) && row.match(PLACE_WITH_TEXT)) || [];
    if (path) text += path === file ? `, :${line}` : `${file ? "; " : " "}${path}:${line}`;
    else text += (file ? "." : "") + (/^(Possibly|Less likely):/.test(row) ? " " : "\n") + row;
    file = path;
  }
  return (text + (file ? "." : "")).trimStart();
}

/** The files that a note names, and how many more it counts. */
export function filesIn(note) {
  const text = inBrief(note);
  const lists = (label) => [...text.matchAll(new RegExp(`${label}: (.*?)\\.(?= [A-Z]|$)`, "gm"))];
  const under = (label) => [...new Set(lists(label).flatMap(([, list]) => pathsIn(list)))];
  const counts = [...text.matchAll(/(?:edited:|Possibly:|likely:|and) (\d+) (?:more |other )?files?\./g)];
  return {
    sure: under("Not yet edited"),
    possible: under("Possibly"),
    counted: counts.reduce((sum, [, count]) => sum + Number(count), 0),
    isWhole: !/ran out|not finish|not (fully )?checked|not searched/.test(text),
    tests: pathsIn(text.match(/^Likely tests: (.*)$/m)?.[1] ?? ""),
  };
}
