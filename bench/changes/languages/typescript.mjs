import * as fs from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "../../../__test__/support/programs.mjs";
import { npmPackage } from "../../projects.mjs";
import { cached, errorsIn, filesIn, outputOf, run } from "../tools.mjs";

const vitest = () =>
  cached("vitest-3.0.1", (folder) =>
    run(folder, ["npm", "install", "--prefix", folder, "--legacy-peer-deps", "vitest@3.0.1", "@types/node@20"]),
  );

export const zod = {
  language: "TypeScript",
  spec: "zod 3.25.76",
  source: () => filesIn(npmPackage("zod@3.25.76"), /^(package\.json|src\/(?!.*benchmarks).*\.ts)$/),
  isTest: (path) => path.endsWith(".test.ts"),
  parameter: "added: symbol",
  marker: (id) => `(globalThis as any).reached?.add(${id});`,

  prepare(root) {
    const paths = { zod: ["./src/index.ts"], "zod/*": ["./src/*/index.ts", "./src/*.ts"] };
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: "preserve",
      target: "es2022",
      paths,
      types: ["node"],
    };
    fs.writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["src"] }));
    fs.symlinkSync(join(vitest(), "node_modules"), join(root, "node_modules"));
  },

  errors: (root) =>
    errorsIn(
      outputOf(root, [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), "--pretty", "false"]),
      /^(\S+)\(\d+,\d+\): error (TS\d+)/gm,
    ),

  trace(root) {
    const setup = `import { appendFileSync } from "node:fs"; import { afterAll, expect } from "vitest";
      globalThis.reached = new Set();
      afterAll(() => appendFileSync("reached.txt", [...reached].map((id) => id + " " + expect.getState().testPath + "\\n").join("")));`;
    const config = `export default { test: { setupFiles: ["./setup.mjs"], pool: "threads" },
      resolve: { alias: [{ find: /^zod($|\\/)/, replacement: process.cwd() + "/src/" }] } };`;
    fs.writeFileSync(join(root, "setup.mjs"), setup);
    fs.writeFileSync(join(root, "vitest.config.mjs"), config);
    outputOf(root, [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--silent"]);
    const lines = fs.readFileSync(join(root, "reached.txt"), "utf8").matchAll(/^(\d+) (.*)$/gm);
    return [...lines].map(([, id, test]) => ({ id: Number(id), test: relative(root, test) }));
  },
};
