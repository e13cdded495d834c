// Reads a note as a model would.

const PLACE_WITH_TEXT = /^(.+?):(\d+): .*$/;

/** `a.ts:1, :4; b.ts (16 calls) and 3 more files` gives the two paths. */
const pathsIn = (list) =>
  list
    .replace(/ and \d+ more files?$/, "")
    .split(/; |, (?!:)/)
    .map((entry) => entry.replace(/:\d+(, :\d+)*$| \(\d+ \w+\)$/, ""))
    .filter(Boolean);

/** The note with no frame and no source text, and with each break on one line. */
export function inBrief(note) {
  const rows = note.replace(/^\[(codegraph: )?|\]$/g, "").split("\n");
  let [text, file] = ["", undefined];
  for (const row of rows) {
    const [, path, line] =
      (!/^(Possibly|Still to)|\. (Not yet edited|At|Possibly): /.test(row) && row.match(PLACE_WITH_TEXT)) || [];
    if (path) text += path === file ? `, :${line}` : `${file ? "; " : " "}${path}:${line}`;
    else text += (file ? "." : "") + (/^Possibly/.test(row) ? " " : "\n") + row;
    file = path;
  }
  return (text + (file ? "." : "")).trimStart();
}

/** The files that a note names, and how many more it counts. */
export function filesIn(note) {
  const text = inBrief(note);
  const lists = (label) => [...text.matchAll(new RegExp(`${label}: (.*?)\\.(?= [A-Z]|$)`, "gm"))];
  const under = (label) => [...new Set(lists(label).flatMap(([, list]) => pathsIn(list)))];
  const counts = [...text.matchAll(/(?:places, in|and) (\d+) (?:more )?files?\./g)];
  return {
    sure: under("(?:Not yet edited|\\bAt)"),
    possible: under("Possibly"),
    counted: counts.reduce((sum, [, count]) => sum + Number(count), 0),
    isWhole: !/ran out|not finish|not (fully )?checked|not searched/.test(text),
    tests: pathsIn(text.match(/^Likely tests: (.*)$/m)?.[1] ?? ""),
  };
}
