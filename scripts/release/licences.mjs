// The licences of the libraries that are compiled into one platform's files, the grammars among them.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "./tools.mjs";

const SHIPPED = ["pi-codegraph-native", "mcp-tether"];

function librariesOf(target) {
  const { packages, resolve } = JSON.parse(
    run("cargo", ["metadata", "--locked", "--quiet", "--format-version=1", "--filter-platform", target]),
  );
  const reached = new Set(packages.filter(({ name }) => SHIPPED.includes(name)).map(({ id }) => id));
  for (const id of reached) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id).deps) {
      if (dep_kinds.some(({ kind }) => kind === null)) reached.add(pkg);
    }
  }
  return packages.filter(({ id, source }) => source && reached.has(id));
}

export function licences(target) {
  const holders = new Map();
  for (const { name, version, license, authors, repository, manifest_path } of librariesOf(target)) {
    const folder = dirname(manifest_path);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[sc]e|copying|copyright|notice|unlicense)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
    const credit = authors.length > 0 ? `By ${authors.join(", ")}. ` : "";
    if (texts.length === 0) texts.push(`${credit}Its crate has no licence file. See ${repository}.`);
    for (const text of texts) holders.set(text, [...(holders.get(text) ?? []), `${name} ${version} (${license})`]);
  }
  return [...holders].map(([text, names]) => `${"=".repeat(80)}\n${names.join("\n")}\n\n${text}\n`).join("\n");
}
