// Checks on built files that they will load on other machines, and tell nothing of this one.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { machinePaths } from "./compile.mjs";
import { GLIBC_FLOOR, MACOS_FLOOR, PLATFORMS } from "./platforms.mjs";
import { run } from "./tools.mjs";

const byVersion = new Intl.Collator("en", { numeric: true }).compare;

function glibcFaults(file) {
  const versions = run("readelf", ["--version-info", "--wide", file]).match(/(?<=Name: GLIBC_)\S+/g) ?? [];
  const newest = versions.sort(byVersion).at(-1);
  if (!newest) return ["names no glibc version"];
  return byVersion(newest, GLIBC_FLOOR) > 0 ? [`needs glibc ${newest}, above the floor of ${GLIBC_FLOOR}`] : [];
}

/** Where each load command of a 64-bit Mach-O file starts, by its type. */
function loadCommands(bytes) {
  const [COUNT_AT, HEADER_SIZE] = [16, 32];
  const starts = new Map();
  for (let left = bytes.readUInt32LE(COUNT_AT), at = HEADER_SIZE; left > 0; left--) {
    starts.set(bytes.readUInt32LE(at), at);
    at += bytes.readUInt32LE(at + 4);
  }
  return starts;
}

function macosFaults(bytes, platform) {
  const [CODE_SIGNATURE, BUILD_VERSION, MINIMUM_OS_AT] = [0x1d, 0x32, 12];
  const commands = loadCommands(bytes);
  const at = commands.get(BUILD_VERSION) + MINIMUM_OS_AT;
  const needed = `${bytes.readUInt16LE(at + 2)}.${bytes[at + 1]}`;
  const faults = [];
  if (byVersion(needed, MACOS_FLOOR) > 0) faults.push(`needs macOS ${needed}, above the floor of ${MACOS_FLOOR}`);
  // On arm64, macOS kills a process that maps unsigned code.
  if (platform === "darwin-arm64" && !commands.has(CODE_SIGNATURE)) faults.push("has no code signature");
  return faults;
}

function pathFaults(bytes) {
  const paths = Object.keys(machinePaths()).filter((path) => bytes.includes(path + sep));
  return paths.map((path) => `holds the path ${path}`);
}

export function inspect(platform, folder) {
  const { os, sidecar } = PLATFORMS[platform];
  const faults = ["addon.node", sidecar].flatMap((name) => {
    const file = join(folder, name);
    const bytes = readFileSync(file);
    return [
      ...pathFaults(bytes),
      ...(os === "linux" ? glibcFaults(file) : []),
      ...(os === "darwin" ? macosFaults(bytes, platform) : []),
    ].map((fault) => `${file} ${fault}.`);
  });
  if (faults.length > 0) throw new Error(faults.join("\n"));
}
