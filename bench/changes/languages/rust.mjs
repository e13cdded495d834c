import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, errorsIn, filesIn, outputOf, run } from "../tools.mjs";

const MANIFEST = `[workspace]
[package]
name = "fetch"
[lib]
path = "Cargo.toml"
[dependencies]
regex-syntax = "=0.8.5"
`;

const vendored = () =>
  cached("regex-syntax-0.8.5", (folder) => {
    writeFileSync(join(folder, "Cargo.toml"), MANIFEST);
    run(folder, ["cargo", "vendor", "--respect-source-config"]);
  });

/** Its tests are inside it, so one run of the compiler sees all its code. */
export const regexSyntax = {
  language: "Rust",
  spec: "regex-syntax 0.8.5",
  source: () => filesIn(join(vendored(), "vendor/regex-syntax"), /^(Cargo\.toml|src\/.*\.rs)$/),
  isTest: () => false,
  parameter: "added: [u8; 77]",

  errors(root) {
    const flags = [
      "--edition=2021",
      "--test",
      "--emit=metadata",
      "--error-format=short",
      "--cap-lints=allow",
      '--cfg=feature="std"',
    ];
    return errorsIn(outputOf(root, ["rustc", ...flags, "src/lib.rs"]), /^(\S+?):\d+:\d+: (error\S*)/gm);
  },
};
