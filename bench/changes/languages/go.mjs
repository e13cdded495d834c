import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { cached, errorsIn, filesIn, outputOf, run } from "../tools.mjs";

const MODULE = "github.com/gin-gonic/gin";
const PACKAGES = ["golang-github-gin-gonic-gin-dev", "golang-github-stretchr-testify-dev", "golang-golang-x-net-dev"];

/** gin, all that it imports, and Go itself, as Debian 12 has them. */
const debian = () =>
  cached("gin-1.8.1", (folder) => {
    const only = ["recommends", "suggests", "conflicts", "breaks", "replaces", "enhances"].map(
      (kind) => `--no-${kind}`,
    );
    const needed = run(folder, ["apt-cache", "depends", "--recurse", ...only, ...PACKAGES]).match(/^golang-\S+-dev$/gm);
    const pinned = needed.map((name) => (name === PACKAGES[0] ? `${name}=1.8.1-1` : name));
    run(folder, ["apt-get", "download", "golang-1.19-go", "golang-1.19-src", ...pinned]);
    for (const name of fs.readdirSync(folder)) run(folder, ["dpkg-deb", "--extract", name, "."]);
  });

const workspaceOf = (root) => `${root}-go`;

function go(root, folder, ...words) {
  const GOROOT = join(debian(), "usr/lib/go-1.19");
  const GOPATH = `${workspaceOf(root)}:${join(debian(), "usr/share/gocode")}`;
  const PWD = join(workspaceOf(root), "src", MODULE, folder);
  const env = { GOROOT, GOPATH, PWD, GOCACHE: join(debian(), "cache"), GO111MODULE: "off", CGO_ENABLED: "0" };
  return outputOf(PWD, ["sh", "-c", '"$@" 2>&1', "sh", join(GOROOT, "bin/go"), ...words], env);
}

const MARKER = `var wasReached [1000]bool
func reached(id int) { if !wasReached[id] { wasReached[id] = true; println("reached", id) } }
`;

export const gin = {
  language: "Go",
  spec: "gin 1.8.1",
  source: () => filesIn(join(debian(), "usr/share/gocode/src", MODULE), /\.(go|mod|tmpl|pem)$/),
  isTest: (path) => path.endsWith("_test.go"),
  parameter: "added complex64",
  marker: (id) => `reached(${id})`,

  prepare(root) {
    const place = join(workspaceOf(root), "src", MODULE);
    fs.mkdirSync(dirname(place), { recursive: true });
    fs.renameSync(root, place);
    fs.symlinkSync(place, root);
    go(root, ".", "build", "-o", join(workspaceOf(root), "check"), join(import.meta.dirname, "check.go"));
    const listed = go(root, ".", "list", "-json", "-export", "-deps", "-test", "./...");
    fs.writeFileSync(join(workspaceOf(root), "packages.json"), listed);
  },

  errors: (root) =>
    errorsIn(
      run(root, [join(workspaceOf(root), "check"), MODULE, join(workspaceOf(root), "packages.json")]),
      /^\S*?gin-gonic\/gin\/(\S+?):\d+:\d+: (.*)/gm,
    ),

  trace(root) {
    const files = filesIn(root, /\.go$/);
    for (const [path, text] of files.filter(([path]) => !gin.isTest(path))) {
      fs.writeFileSync(join(root, dirname(path), "reached.go"), `${text.match(/^package \w+/m)}\n${MARKER}`);
    }
    return files
      .filter(([path]) => gin.isTest(path))
      .flatMap(([test, text]) => {
        const names = text.match(/(?<=^func )Test\w+/gm) ?? [];
        const output = names.length
          ? go(root, dirname(test), "test", "-v", "-vet=off", "-timeout=20s", `-run=^(${names.join("|")})$`)
          : "";
        return (output.match(/(?<=reached )\d+/g) ?? []).map((id) => ({ id: Number(id), test }));
      });
  },
};
