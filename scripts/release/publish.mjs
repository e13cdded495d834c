// Sends packed packages to a registry, in their order, so that the main one never names a version that is not there.
import { spawnSync } from "node:child_process";
import { npm } from "./tools.mjs";

function isPublished({ name, version }, options) {
  const { stdout } = spawnSync("npm", ["view", `${name}@${version}`, "version"], { encoding: "utf8", ...options });
  return stdout?.trim() === version;
}

/** `command` is npm's. What is there already is passed over, so a run that broke off can be repeated. */
export function publish(packages, command, options) {
  const unaddressed = packages.find(({ manifest }) => !manifest.repository);
  if (unaddressed) {
    throw new Error(
      `${unaddressed.tarball} names no repository. Pack with GITHUB_SERVER_URL and GITHUB_REPOSITORY set.`,
    );
  }
  for (const { manifest, tarball } of packages) {
    const isNew = !isPublished(manifest, options);
    if (isNew) npm([...command, tarball, "--access=public", "--loglevel=error"], options);
    console.log(
      `${manifest.name}@${manifest.version}: ${isNew ? `sent by npm ${command.join(" ")}` : "already there"}`,
    );
  }
}
