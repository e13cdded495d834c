// Publishes to a Verdaccio on this machine, and installs from it as a newcomer does: no Rust, no codegraph.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { assertWorksForANewcomer, installFromRegistry } from "../../__test__/support/newcomer.mjs";
import { until } from "../../__test__/support/processes.mjs";
import { BUILT } from "../../__test__/support/programs.mjs";
import { World } from "../../__test__/support/world.mjs";
import { checkSizes, pack } from "./pack.mjs";
import { publish } from "./publish.mjs";
import { npm, WORK } from "./tools.mjs";

const VERDACCIO = "verdaccio@6.1.6";

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Our names are its own. The rest, which is codegraph, it takes from your registry. */
async function startRegistry(world) {
  const prefix = join(WORK, "verdaccio");
  npm(["install", "--prefix", prefix, "--ignore-scripts", "--loglevel=error", VERDACCIO]);
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    storage: world.mkdir("storage"),
    listen: address,
    max_body_size: "20mb",
    uplinks: { yours: { url: npm(["config", "get", "registry"]).trim(), timeout: "5m" } },
    packages: {
      "pi-codegraph-native*": { access: "$all", publish: "$all" },
      "**": { access: "$all", proxy: "yours" },
    },
    log: { type: "stdout", level: "error" },
  };
  world.write(world.folder, { "verdaccio.yaml": JSON.stringify(config) });
  const script = join(prefix, "node_modules/verdaccio/bin/verdaccio");
  const server = world.start([process.execPath, script, "--config", "verdaccio.yaml"], { env: process.env });
  await until(
    () => `Verdaccio answers: ${server.stdout}${server.stderr}`,
    () => fetch(`http://${address}/-/ping`).catch(() => false),
  );
  return address;
}

async function timed(what, work) {
  const began = performance.now();
  const result = await work();
  console.log(`${what}: ${((performance.now() - began) / 1000).toFixed(0)} s`);
  return result;
}

// The registry has a world of its own, so that the newcomer's can be seen to end with no process.
const [registry, newcomer] = [new World(), new World(null)];
process.on("SIGINT", () => Promise.all([registry.end(), newcomer.end()]).finally(() => process.exit(130)));
try {
  const released = join(WORK, "npm");
  const hasRelease = existsSync(join(released, basename(BUILT)));
  const [builds, platforms] = hasRelease ? [released, readdirSync(released)] : [dirname(BUILT), [basename(BUILT)]];
  console.log(`Packing ${platforms.join(", ")} from ${builds}.`);

  const address = await startRegistry(registry);
  const url = `http://${address}`;
  const standIn = { GITHUB_SERVER_URL: url, GITHUB_REPOSITORY: "rehearsal/pi-codegraph-native" };
  const packages = pack(builds, platforms, registry.mkdir("packed"), standIn);
  checkSizes(packages);
  for (const { tarball, bytes } of packages) console.log(`${basename(tarball)}: ${(bytes / 1e6).toFixed(2)} MB`);

  // npm wants a token, though this registry asks for none. None of your own settings is used.
  registry.write(registry.home, { ".npmrc": `registry=${url}\n//${address}/:_authToken=rehearsal\n` });
  const options = { cwd: registry.folder, env: { ...registry.env, PATH: process.env.PATH } };
  await timed("Publishing", () => publish(packages, ["publish"], options));
  publish(packages, ["publish"], options);
  assert.equal(npm(["view", "pi-codegraph-native", "repository.type"], options).trim(), "git");

  await timed("pi install npm:pi-codegraph-native", () => installFromRegistry(newcomer, url));
  await timed("/codegraph init, a question, and npx pi-codegraph-native check", () =>
    assertWorksForANewcomer(newcomer),
  );
  console.log("All worked, and no process is left.");
} catch (error) {
  console.error(`The rehearsal failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  await Promise.all([registry.end(), newcomer.end()]);
}
