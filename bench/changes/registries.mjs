// Sources and tools at pinned versions. Nothing is installed outside the benchmark's cache.
import * as fs from "node:fs";
import { join } from "node:path";
import { CACHE, draftOf } from "../projects.mjs";
import { run } from "./tools.mjs";

/** A folder in the cache, which `fill` makes the first time. */
export function cached(name, fill) {
  const folder = join(CACHE, name);
  if (!fs.existsSync(folder)) {
    const draft = draftOf(folder);
    fill(draft);
    fs.renameSync(draft, folder);
  }
  return folder;
}

/** Debian keeps a project's own archive, tests and all, in the folder of the packages built from it. */
export const debianSource = (builtPackage, archive) =>
  cached(archive.replace(/\.orig.*/, ""), (folder) => {
    const uris = run(folder, ["apt-get", "download", "--print-uris", builtPackage]);
    run(folder, ["curl", "--fail", "--location", "--output", archive, new URL(archive, uris.split("'")[1]).href]);
    run(folder, ["tar", "xf", archive, "--strip-components=1"]);
    fs.rmSync(join(folder, archive));
  });

/** Packages of Debian 12, unpacked over one another. */
export const debianPackages = (name, list) =>
  cached(name, (folder) => {
    run(folder, ["apt-get", "download", ...list()]);
    for (const file of fs.readdirSync(folder)) run(folder, ["dpkg-deb", "--extract", file, "."]);
  });

export const npmInstalled = (name, specs) =>
  join(
    cached(name, (folder) =>
      run(folder, ["npm", "install", "--prefix", folder, "--ignore-scripts", "--legacy-peer-deps", ...specs]),
    ),
    "node_modules",
  );

export const pipInstalled = (name, specs) =>
  cached(name, (folder) => run(folder, ["python3", "-m", "pip", "install", "--target", folder, ...specs]));

export const sdist = (name, version) =>
  cached(`${name}-${version}-sdist`, (folder) => {
    run(folder, ["python3", "-m", "pip", "download", "--no-deps", "--no-binary", name, `${name}==${version}`]);
    run(folder, ["tar", "xzf", fs.readdirSync(folder)[0], "--strip-components=1"]);
  });

export function crate(name, version) {
  const manifest = `[workspace]\n[package]\nname = "fetch"\n[lib]\npath = "Cargo.toml"\n[dependencies]\n${name} = "=${version}"\n`;
  const vendored = cached(`${name}-${version}`, (folder) => {
    fs.writeFileSync(join(folder, "Cargo.toml"), manifest);
    run(folder, ["cargo", "vendor", "--respect-source-config"]);
  });
  return join(vendored, "vendor", name);
}

export const condaInstalled = (name, specs) =>
  join(
    cached(name, (folder) =>
      run(folder, ["micromamba", "create", "--yes", "--prefix", join(folder, "env"), "-c", "conda-forge", ...specs]),
    ),
    "env",
  );
