// Reads codegraph's answers, with no help from the code under test.

export function sourceLines(answer) {
  let file;
  return answer.split("\n").flatMap((line) => {
    file = line.match(/^\*\*`(.+?)`\*\*/)?.[1] ?? file;
    const [, number, code] = line.match(/^(\d+)\t(.*)$/) ?? [];
    return file && number ? { file, number: Number(number), code } : [];
  });
}

const POINTER = /^\[lines (\d+)-(\d+) of (.+?)(?: \(.*\))?: as last shown(?: at lines (\d+)-\d+)?\]$/gm;

/** The source lines of each result, by what was sent alone. One with a `path` is a read of that file from its top. */
export function recoverSource(results) {
  const known = new Map();
  return results.map(({ text, path }) => {
    const follow = (_, first, last, file, then = first) =>
      Array.from({ length: last - first + 1 }, (_, at) => `${+first + at}\t${known.get(`${file}:${+then + at}`)}`).join(
        "\n",
      );
    const lines = path
      ? text.split("\n").map((code, at) => ({ file: path, number: at + 1, code }))
      : sourceLines(text.replace(POINTER, follow));
    for (const { file, number, code } of lines) known.set(`${file}:${number}`, code);
    return lines;
  });
}
