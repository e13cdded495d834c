// Reads codegraph's answers, with no help from the code under test.

export function sourceLines(answer) {
  let file;
  return answer.split("\n").flatMap((line) => {
    file = line.match(/^\*\*`(.+?)`\*\*/)?.[1] ?? file;
    const [, number, code] = line.match(/^(\d+)\t(.*)$/) ?? [];
    return file && number ? { file, number: Number(number), code } : [];
  });
}
