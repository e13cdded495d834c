// Builds the packages that are published, under target/dist/. See docs/contributing.md.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compile } from "./release/compile.mjs";
import { inspect } from "./release/inspect.mjs";
import { checkSizes, pack, packageOf, VERSION } from "./release/pack.mjs";
import { BUILDABLE, PLATFORMS } from "./release/platforms.mjs";
import { publish } from "./release/publish.mjs";
import { requireRustTarget, WORK } from "./release/tools.mjs";

const BUILDS = join(WORK, "npm");
/** What `pack` has made, in order. */
const PACKED = join(WORK, "packed.json");
const USAGE = `Usage: node scripts/release.mjs [build [PLATFORM...] | pack | stage | publish | emulate]
This machine can build ${BUILDABLE.join(", ")}.`;

function send(...command) {
  if (!existsSync(PACKED)) throw new Error(`Nothing is packed in ${WORK}.\n${USAGE}`);
  const packages = JSON.parse(readFileSync(PACKED, "utf8")).map((it) => ({ ...it, tarball: join(WORK, it.tarball) }));
  // The main package names them all, and a name that is not ours could become anybody's.
  const missing = Object.keys(PLATFORMS).filter(
    (it) => !packages.some(({ manifest }) => manifest.name === packageOf(it)),
  );
  if (missing.length > 0) throw new Error(`Not packed: ${missing.join(", ")}. The workflow builds every platform.`);
  const tag = process.env.GITHUB_REF_NAME ?? `v${VERSION}`;
  if (tag !== `v${VERSION}`) throw new Error(`The tag is ${tag}, but package.json has ${VERSION}.`);
  publish(packages, command);
}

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
    const packages = pack(BUILDS, platforms, WORK);
    checkSizes(packages);
    writeFileSync(PACKED, JSON.stringify(packages.map((it) => ({ ...it, tarball: basename(it.tarball) }))));
    for (const { tarball, bytes } of packages) console.log(`Packed ${tarball}, ${(bytes / 1e6).toFixed(2)} MB.`);
  },
  stage: () => send("stage", "publish"),
  publish: () => send("publish"),
  async emulate() {
    // Imported late, since it alone needs node_modules.
    const { emulate } = await import("./release/emulate.mjs");
    await emulate(join(WORK, "packages"));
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
