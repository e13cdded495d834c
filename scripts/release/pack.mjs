// Packs a staged copy of the package: in the checkout, `npm pack` would run `prepare` and pack its plain build.
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PLATFORMS } from "./platforms.mjs";
import { npm, ROOT } from "./tools.mjs";

/** Packs the `platforms` found in `builds`, by way of `<destination>/package`. Gives the tarball's path. */
export function pack(builds, platforms, destination) {
  const stage = join(destination, "package");
  rmSync(stage, { recursive: true, force: true });
  const texts = readdirSync(ROOT).filter((name) => /^(README.*\.md|LICENSE)$/.test(name));
  for (const name of [...texts, "extension", "index.d.ts", "npm/mcp-tether", "npm/pi-codegraph-native.mjs"]) {
    cpSync(join(ROOT, name), join(stage, name), { recursive: true });
  }
  for (const platform of platforms) {
    for (const name of ["addon.node", PLATFORMS[platform].sidecar]) {
      const file = join(stage, "npm", platform, name);
      cpSync(join(builds, platform, name), file);
      // A workflow's artifacts arrive without the run bit.
      chmodSync(file, 0o755);
    }
  }
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  // pi lists a package by its bare name only if its entry has this path.
  mkdirSync(join(stage, "extensions"));
  writeFileSync(join(stage, "extensions/index.ts"), `export { default } from ".${manifest.pi.extensions[0]}";\n`);
  manifest.pi.extensions = ["./extensions/index.ts"];
  manifest.files.push("extensions");
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const name = npm(["pack", "--loglevel=error", "--pack-destination", destination], { cwd: stage });
  return join(destination, name.trim());
}
