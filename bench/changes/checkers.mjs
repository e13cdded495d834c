// Each language's own checker, on one file of a clone that has none of its dependencies. Each gives its errors without
// their places, and those that the missing dependencies cause are there before a change as well.
import { dirname, join } from "node:path";
import { ROOT } from "../../__test__/support/programs.mjs";
import { CACHE } from "../projects.mjs";
import { condaInstalled, pipInstalled } from "./registries.mjs";
import { outputOf } from "./tools.mjs";

const errorsIn = (output, pattern) => output.split("\n").flatMap((line) => line.match(pattern)?.[1] ?? []);
export const pythonChecker = (name) =>
  join(pipInstalled("python-checkers", ["ty==1.5.0", "ruff==0.17.8"]), "bin", name);

const ty = (root, path) =>
  errorsIn(outputOf(root, [pythonChecker("ty"), "check", "--output-format=concise", path]), / error(\[.*)/);
const RUFF = ["check", "--isolated", "--no-cache", "--select=F82,F811", "--output-format=concise"];
const ruff = (root, path) =>
  errorsIn(
    outputOf(root, [pythonChecker("ruff"), ...RUFF, path]),
    / (F8\d\d .*?|invalid-syntax.*?)(?: from line \d+.*)?$/,
  );

/** No checker follows the order in which Python loads modules, so there Python itself is asked. */
export function loadErrors(root, path) {
  const module = path.replace(/^src\/|\.py$/g, "").replaceAll("/", ".");
  const output = outputOf(root, ["python3", "-B", "-c", `import ${module}`], { PYTHONPATH: "src" });
  return errorsIn(output, /^(ImportError: .*circular import)/);
}

function tsc(root, path) {
  const options = "--ignoreConfig --noEmit --skipLibCheck --allowImportingTsExtensions --allowJs --checkJs --strict";
  const command = [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), ...options.split(" ")];
  const words = ["--noImplicitAny", "false", "--module", "preserve", "--target", "esnext", "--pretty", "false", path];
  return errorsIn(outputOf(root, [...command, ...words]), /: error (TS.*)/);
}

function go(root, path) {
  const env = { GOPROXY: "off", GOTOOLCHAIN: "local", CGO_ENABLED: "0", GOCACHE: join(CACHE, "go-builds") };
  const command = [join(condaInstalled("go", ["go"]), "bin/go"), "build", "-o", "/dev/null", "-gcflags=-e", "."];
  return errorsIn(outputOf(join(root, dirname(path)), command, env), /(?:\.go:\d+:\d+: |(?=import cycle))(.*)/);
}

function javac(root, path) {
  const roots = outputOf(root, ["find", ".", "-path", "*/src/main/java"]).trim().replaceAll("\n", ":");
  const options = "-proc:none -implicit:none -XDshould-stop.ifError=FLOW -XDrawDiagnostics -Xmaxerrs 10000".split(" ");
  const output = outputOf(root, ["javac", ...options, "-d", join(CACHE, "classes"), "-sourcepath", roots, path]);
  return errorsIn(output, /(compiler\.err\..*)/);
}

const cargo = (root) =>
  errorsIn(
    outputOf(root, ["cargo", "check", "--message-format=short"], { CARGO_TARGET_DIR: join(CACHE, "cargo-checks") }),
    /:\d+: (error.*)/,
  );

/** The slow ones get a smaller `share` of the cases. */
export const CHECKERS = {
  py: { language: "Python", errors: (root, path) => [...ty(root, path), ...ruff(root, path)], share: 1 },
  ts: { language: "TypeScript", errors: tsc, share: 1 },
  js: { language: "JavaScript", errors: tsc, share: 1 / 2 },
  go: { language: "Go", errors: go, share: 1 / 2 },
  java: { language: "Java", errors: javac, share: 1 / 4 },
  rs: { language: "Rust", errors: cargo, share: 1 / 4 },
};
