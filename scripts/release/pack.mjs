// Packs staged copies of the packages: in the checkout, `npm pack` would run `prepare` and pack its plain build.
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { licences } from "./licences.mjs";
import { PLATFORMS } from "./platforms.mjs";
import { npm, ROOT } from "./tools.mjs";

/** Of ours, for one user: the main package and one platform's. */
const MAX_DOWNLOAD_BYTES = 10_000_000;

const { scripts, devDependencies, ...MANIFEST } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
export const VERSION = MANIFEST.version;
export const packageOf = (platform) => `${MANIFEST.name}-${platform}${PLATFORMS[platform].abi}`;

/** npm refuses a package with provenance whose `repository` is not the one that built it. */
function addresses({ GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository }) {
  if (!server || !repository) return {};
  const url = `${server}/${repository}`;
  return { repository: { type: "git", url: `git+${url}.git` }, homepage: `${url}#readme`, bugs: `${url}/issues` };
}

function stagePlatform(folder, platform, builds, environment) {
  const { os, sidecar, target } = PLATFORMS[platform];
  for (const name of ["addon.node", sidecar]) {
    cpSync(join(builds, platform, name), join(folder, name));
    // A workflow's artifacts arrive without the run bit.
    chmodSync(join(folder, name), 0o755);
  }
  const description = `The ${platform} build of ${MANIFEST.name}, which installs it`;
  writeFileSync(join(folder, "README.md"), `${description}.\n`);
  writeFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), licences(target));
  return {
    name: packageOf(platform),
    version: VERSION,
    description,
    license: MANIFEST.license,
    os: [os],
    cpu: [platform.split("-")[1]],
    ...(os === "linux" && { libc: ["glibc"] }),
    main: "addon.node",
    ...addresses(environment),
  };
}

function stageMain(folder, environment) {
  const readmes = readdirSync(ROOT).filter((name) => /^README.*\.md$/.test(name));
  for (const name of [...readmes, "extension", "index.d.ts", ...Object.values(MANIFEST.bin)]) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  // pi lists a package by its bare name only if its entry has this path.
  mkdirSync(join(folder, "extensions"));
  writeFileSync(join(folder, "extensions/index.ts"), `export { default } from ".${MANIFEST.pi.extensions[0]}";\n`);
  const links = addresses(environment);
  const image = links.homepage?.replace("#readme", `/raw/v${VERSION}/docs/screenshot.png`);
  return {
    ...MANIFEST,
    ...links,
    files: [...MANIFEST.files, "extensions"],
    pi: { extensions: ["./extensions/index.ts"], image },
    // Only here, so that a clone asks the registry for none of these names.
    optionalDependencies: Object.fromEntries(Object.keys(PLATFORMS).map((it) => [packageOf(it), VERSION])),
  };
}

/**
 * Packs the `platforms` found in `builds`, and last the main package, by way of `<destination>/packages/`.
 * Gives each one's manifest and tarball, in the order in which to publish them.
 */
export function pack(builds, platforms, destination, environment = process.env) {
  rmSync(join(destination, "packages"), { recursive: true, force: true });
  const packed = (name, stage) => {
    const folder = join(destination, "packages", name);
    cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
    const manifest = stage(folder);
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    const file = npm(["pack", "--loglevel=error", "--pack-destination", destination], { cwd: folder });
    const tarball = join(destination, file.trim());
    return { manifest, tarball, bytes: statSync(tarball).size };
  };
  const main = packed(MANIFEST.name, (folder) => stageMain(folder, environment));
  const own = platforms.map((it) => packed(packageOf(it), (folder) => stagePlatform(folder, it, builds, environment)));
  return [...own, main];
}

export function checkSizes(packages) {
  const main = packages.at(-1);
  const heavy = packages.slice(0, -1).find(({ bytes }) => bytes + main.bytes >= MAX_DOWNLOAD_BYTES);
  if (heavy) throw new Error(`With ${heavy.tarball}, a user would download ${heavy.bytes + main.bytes} bytes.`);
}
