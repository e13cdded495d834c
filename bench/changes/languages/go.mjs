// Go, judged by go/types, the checker of the compiler and of gopls.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { readListing } from "../listing.mjs";
import { debianPackages } from "../registries.mjs";
import { codeOfBraces } from "../text.mjs";
import { errorsIn, filesIn, outputOf, run, whileChanged } from "../tools.mjs";

const PINNED = {
  "golang-github-gin-gonic-gin-dev": "1.8.1-1",
  "golang-golang-x-tools-dev": "1:0.5.0+ds-1",
};
const FOR_TESTS = ["golang-github-stretchr-testify-dev", "golang-golang-x-net-dev", "golang-github-google-go-cmp-dev"];

/** The modules, all that they import, and Go itself. */
const debian = () =>
  debianPackages("go-1.19", () => {
    const only = ["recommends", "suggests", "conflicts", "breaks", "replaces", "enhances"].map(
      (kind) => `--no-${kind}`,
    );
    const tree = run(".", ["apt-cache", "depends", "--recurse", ...only, ...Object.keys(PINNED), ...FOR_TESTS]);
    const needed = tree.match(/^golang-\S+-dev$/gm).map((name) => (PINNED[name] ? `${name}=${PINNED[name]}` : name));
    return ["golang-1.19-go", "golang-1.19-src", ...needed];
  });

export const moduleFolder = (module) => join(debian(), "usr/share/gocode/src", module);
const workspaceOf = (root) => `${root}-go`;

/** `runner` is `run` or `outputOf`. */
function goCommand(runner, root, folder, words) {
  const GOROOT = join(debian(), "usr/lib/go-1.19");
  const GOPATH = `${workspaceOf(root)}:${join(debian(), "usr/share/gocode")}`;
  const PWD = fs.realpathSync(join(root, folder));
  const env = { GOROOT, GOPATH, PWD, GOCACHE: join(debian(), "cache"), GO111MODULE: "off", CGO_ENABLED: "0" };
  return runner(PWD, [join(GOROOT, "bin/go"), ...words], env);
}

export const go = {
  codeOf: codeOfBraces,
  comment: "// Checked again.",
  statement: "_ = 0",
  parameter: "added complex64",
  member: () => "Added(complex64)",
  renamesParameters: true,
  isUnnamed: (list) => list.length > 0 && list.every(({ code }) => !/^\w+ /.test(code)),
  local: /^\t+(\w+) := /gm,
  marker: (id) => `reached(${id})`,

  judge(root, files, { module }) {
    const place = join(workspaceOf(root), "src", module);
    fs.mkdirSync(dirname(place), { recursive: true });
    fs.renameSync(root, place);
    fs.symlinkSync(place, root);
    const [checker, packages] = ["check", "packages.json"].map((name) => join(workspaceOf(root), name));
    const sources = ["check.go", "check-listing.go"].map((name) => join(import.meta.dirname, name));
    goCommand(run, root, ".", ["build", "-o", checker, ...sources]);
    const list = (...words) => goCommand(run, root, ".", ["list", "-e", ...words]);
    // Only what lies outside the module is read in compiled form.
    const all = list("-deps", "-test", "./...").split("\n");
    const outside = all.filter((path) => /^\S+$/.test(path) && !path.startsWith(module));
    fs.writeFileSync(packages, list("-json", "./...") + list("-json", "-export", ...outside));
    const check = (mode) => run(root, [checker, mode, module, packages]);
    return {
      ...readListing(check("listing"), files, { countsBytes: true }),
      // An indented message only adds a place to the one before it.
      errors: (changes) =>
        whileChanged(root, files, changes, () => errorsIn(check("errors"), /^(\S+?):\d+:\d+: (\S.*)/gm)),
    };
  },
};

const MARKER = `var wasReached [1000]bool
func reached(id int) { if !wasReached[id] { wasReached[id] = true; println("reached", id) } }
`;

export function traceWithGo(root) {
  const files = filesIn(root, /\.go$/);
  const isTest = ([path]) => path.endsWith("_test.go");
  for (const [path, text] of files.filter((file) => !isTest(file))) {
    fs.writeFileSync(join(root, dirname(path), "reached.go"), `${text.match(/^package \w+/m)}\n${MARKER}`);
  }
  const reachedBy = ([test, text]) => {
    const names = text.match(/(?<=^func )Test\w+/gm);
    const words = ["test", "-v", "-vet=off", "-timeout=20s", `-run=^(${names?.join("|")})$`];
    const output = names ? goCommand(outputOf, root, dirname(test), words) : "";
    return (output.match(/(?<=reached )\d+/g) ?? []).map((id) => `${id} ${test}`);
  };
  return files.filter(isTest).flatMap(reachedBy).join("\n");
}
