// Reads the cases of cases/.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export function casesOf(kind) {
  const text = readFileSync(join(import.meta.dirname, `../cases/${kind}.txt`), "utf8");
  return text
    .split(/^=== /m)
    .slice(1)
    .map((part) => {
      const [head, ...rest] = part.split(/^-- (.*) --\n/m);
      const [name, ...lines] = head.trim().split("\n");
      const stated = (key) =>
        lines.filter((line) => line.startsWith(`${key}:`)).map((line) => line.slice(key.length + 2));
      const files = Object.fromEntries(rest.flatMap((path, at) => (at % 2 === 0 ? [[path, rest[at + 1]]] : [])));
      return { name, stated, files };
    });
}

/** Each edited file's new text. */
export function editedBy({ stated, files }) {
  const edited = {};
  for (const line of stated("edit")) {
    const [path, from, ...rest] = `${line} `.replaceAll("\\n", "\n").split(" | ");
    const to = rest.join(" | ");
    edited[path] = (edited[path] ?? files[path] ?? "").replace(from, () => to.replace(/ +$/, ""));
  }
  return edited;
}
