import * as fs from "node:fs";
import { join } from "node:path";
import { cached, errorsIn, filesIn, outputOf, run } from "../tools.mjs";

const TOOLS = [
  "ty==1.5.0",
  "pytest==8.3.4",
  "werkzeug==3.1.3",
  "jinja2==3.1.5",
  "itsdangerous==2.2.0",
  "click==8.1.8",
  "blinker==1.9.0",
  "asgiref==3.8.1",
];
const tools = () =>
  cached("python-tools", (folder) => run(folder, ["python3", "-m", "pip", "install", "--target", folder, ...TOOLS]));

/** Also records the file of each method's caller, since a checker cannot see through a test's untyped fixtures. */
const PLUGIN = `import builtins, inspect, os, sys
seen, log, top = set(), open("reached.txt", "w", buffering=1), os.getcwd() + "/"
def reached(id):
    test = os.environ.get("PYTEST_CURRENT_TEST", "-").split("::")[0]
    own, frame = sys._getframe(1).f_code.co_qualname, sys._getframe(2)
    # A decorator's wrapper only passes the call on.
    while frame.f_code.co_freevars and frame.f_code.co_flags & inspect.CO_VARARGS and frame.f_back:
        frame = frame.f_back
    caller = frame.f_code.co_filename.removeprefix(top) if "." in own and "<locals>" not in own else "-"
    if (id, test, caller) not in seen:
        seen.add((id, test, caller))
        print(id, test, caller, file=log)
builtins.reached = reached
`;

function project(name, version) {
  const unpacked = () =>
    cached(`${name}-${version}-sdist`, (folder) => {
      run(folder, ["python3", "-m", "pip", "download", "--no-deps", "--no-binary", name, `${name}==${version}`]);
      run(folder, ["tar", "xzf", `${name}-${version}.tar.gz`, "--strip-components=1"]);
    });
  return {
    language: "Python",
    spec: `${name} ${version}`,
    source: () => filesIn(unpacked(), /^(src|tests)\/.*\.(py|html|txt|toml|json)$/),
    isTest: (path) => /\/test_[^/]*$/.test(path),
    parameter: "added",
    marker: (id) => `getattr(__import__("builtins"), "reached", int)(${id})`,

    errors(root) {
      const paths = ["--extra-search-path", "src", "--extra-search-path", tools()];
      const output = outputOf(root, [join(tools(), "bin/ty"), "check", "--output-format", "concise", ...paths]);
      return errorsIn(output, /^(\S+?):\d+:\d+: \w+\[((?!unused).*?)\]/gm);
    },

    trace(root) {
      fs.writeFileSync(join(root, "reached_plugin.py"), PLUGIN);
      const env = { PYTHONPATH: [join(root, "src"), root, tools()].join(":"), PYTHONDONTWRITEBYTECODE: "1" };
      outputOf(
        root,
        ["python3", "-m", "pytest", "-q", "-p", "reached_plugin", "--continue-on-collection-errors", "tests"],
        env,
      );
      const lines = fs.readFileSync(join(root, "reached.txt"), "utf8").matchAll(/^(\d+) (\S+) (.*)$/gm);
      return [...lines].map(([, id, test, caller]) => ({ id: Number(id), test, caller }));
    },
  };
}

export const flask = project("flask", "3.1.0");
export const click = project("click", "8.1.8");
