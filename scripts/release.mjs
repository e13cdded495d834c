// Builds the package that is published, under target/dist/. See docs/releasing.md.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compile } from "./release/compile.mjs";
import { inspect } from "./release/inspect.mjs";
import { pack } from "./release/pack.mjs";
import { BUILDABLE, PLATFORMS } from "./release/platforms.mjs";
import { requireRustTarget, WORK } from "./release/tools.mjs";

const BUILDS = join(WORK, "npm");
const USAGE = `Usage: node scripts/release.mjs [build [PLATFORM...] | pack | emulate]
This machine can build ${BUILDABLE.join(", ")}.`;

const steps = {
  build(...chosen) {
    const platforms = chosen.length > 0 ? chosen : BUILDABLE;
    if (!platforms.every((platform) => BUILDABLE.includes(platform))) throw new Error(USAGE);
    for (const platform of platforms) requireRustTarget(PLATFORMS[platform].target);
    for (const platform of platforms) {
      const folder = join(BUILDS, platform);
      try {
        compile(platform, folder);
        inspect(platform, folder);
      } catch (error) {
        // What is left there would be packed.
        rmSync(folder, { recursive: true, force: true });
        throw error;
      }
      console.log(`Built and inspected ${platform}.`);
    }
  },
  pack() {
    const platforms = existsSync(BUILDS) ? readdirSync(BUILDS).filter((name) => name in PLATFORMS) : [];
    if (platforms.length === 0) throw new Error(`Nothing is built in ${BUILDS}.\n${USAGE}`);
    console.log(`Packed ${platforms.join(", ")} into ${pack(BUILDS, platforms, WORK)}`);
  },
  async emulate() {
    // Imported late, since it alone needs node_modules.
    const { emulate } = await import("./release/emulate.mjs");
    await emulate(join(WORK, "package"));
    console.log("linux-arm64 answered a question under qemu-user, and left nothing running after SIGKILL.");
  },
};

const [step, ...args] = process.argv.slice(2);
try {
  if (step === undefined) {
    rmSync(BUILDS, { recursive: true, force: true });
    steps.build();
    steps.pack();
  } else if (Object.hasOwn(steps, step)) {
    await steps[step](...args);
  } else {
    throw new Error(USAGE);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
