import { rust } from "../languages/rust.mjs";
import { crate } from "../registries.mjs";
import { filesIn } from "../tools.mjs";

/** Its unit tests are inside it, so one run of the compiler sees all that is judged. */
const library = (name, version) => ({
  spec: `${name} ${version}`,
  language: "Rust",
  source: () => filesIn(crate(name, version), /^(Cargo\.(toml|lock)|build\.rs|(src|benches)\/.*)$/),
  dialect: rust,
  isOwn: (path) => path.startsWith("src/") && !/tests?\.rs$/.test(path),
});

export const regexSyntax = { ...library("regex-syntax", "0.8.5"), isLarge: false, features: ["std", "unicode"] };

export const naga = {
  ...library("naga", "26.0.0"),
  isLarge: true,
  features: ["glsl-in", "spv-in", "wgsl-in", ...["dot", "glsl", "hlsl", "msl", "spv", "wgsl"].map((to) => `${to}-out`)],
};
