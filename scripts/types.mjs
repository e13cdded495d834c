// Generates index.d.ts from the addon's exports. With --check, fails if the file is not current.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { generateTypeDef } from "@napi-rs/cli";

const cwd = join(fileURLToPath(import.meta.url), "../..");
const file = join(cwd, "index.d.ts");
const typeDefDir = mkdtempSync(join(tmpdir(), "pi-codegraph-types-"));
try {
  // napi's macros write their types there while the crate compiles.
  const env = { ...process.env, NAPI_TYPE_DEF_TMP_FOLDER: typeDefDir };
  execFileSync("cargo", ["check", "--package", "pi-codegraph-native", "--locked", "--quiet"], {
    cwd,
    env,
    stdio: "inherit",
  });
  const dtsHeader = "// Generated from src/ by `npm run types`.\n";
  // Without `const enum`, an enum is a union of its strings, so callers need no import for it.
  const { dts } = await generateTypeDef({ typeDefDir, cwd, dtsHeader, constEnum: false });
  if (!process.argv.includes("--check")) {
    writeFileSync(file, dts);
  } else if (readFileSync(file, "utf8").replaceAll("\r\n", "\n") !== dts) {
    console.error("index.d.ts is out of date. Run `npm run types`.");
    process.exitCode = 1;
  }
} finally {
  rmSync(typeDefDir, { recursive: true });
}
