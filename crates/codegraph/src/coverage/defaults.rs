//! What codegraph indexes and skips unless a project says otherwise.

const EXTENSIONS: &str = "app astro c cbl cc cfc cfm cfs cjs cob cobol cpp cpy cs cshtml cts cu cuh cxx dart dfm \
    dpk dpr erl escript ets fmx go h hpp hrl hxx inc install java js jsx kt kts liquid lpr lua luau m metal mjs mm \
    module mts nix pas php properties py pyw r rake razor rb routes rs sc scala sol svelte swift tf tfvars theme \
    tofu ts tsx twig vb vue xml xsjs xsjslib yaml yml";
const SKIPPED_FOLDERS: &str = ".angular .bloop .build .cache .cxx .dart_tool .docusaurus .eggs .externalNativeBuild \
    .gradle .hypothesis .ipynb_checkpoints .luarocks .metals .mypy_cache .netlify .next .nitro .nox .nuxt \
    .nyc_output .output .parcel-cache .pdm-build .pixi .pnpm-store .pub-cache .pytest_cache .ruff_cache \
    .svelte-kit .swiftpm .tox .turbo .venv .vercel .vinxi .vite .wrangler .yarn Carthage DerivedData Pods \
    __history __pycache__ __pypackages__ __recovery bower_components build coverage dist jspm_packages \
    lua_modules node_modules obj out out-tsc storybook-static target vcpkg_installed vendor venv web_modules";
const SKIPPED_PREFIXES: [&str; 2] = ["cmake-build-", "bazel-"];
/// Skipped inside a folder named `res`.
const ANDROID_RESOURCES: &str =
    "anim color drawable font layout menu mipmap navigation transition values xml";
/// Under `src/*/` and one of these, `build` is a package.
const JVM_LANGUAGES: [&str; 3] = ["java", "kotlin", "scala"];

/// How names are compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// As by git.
    Exact,
    /// As by codegraph, which takes `internal/pods` for `Pods`.
    Any,
}

impl Case {
    fn is_same(self, left: &str, right: &str) -> bool {
        left == right || (self == Self::Any && left.eq_ignore_ascii_case(right))
    }
}

pub fn is_dependency_or_output(name: &str) -> bool {
    skips_folder(name, Case::Exact)
}

/// Git's folder and codegraph's own.
pub fn is_never_entered(name: &str) -> bool {
    name == ".git" || name == ".codegraph" || name.starts_with(".codegraph-")
}

pub fn skips_folder(path: &str, case: Case) -> bool {
    let folded = if case == Case::Any { path.to_ascii_lowercase() } else { path.into() };
    let parts: Vec<_> = folded.split('/').collect();
    let is_jvm_source = |parts: &[&str]| parts[0] == "src" && JVM_LANGUAGES.contains(&parts[2]);
    match parts.as_slice() {
        [above @ .., "build"] => !above.windows(3).any(is_jvm_source),
        [.., "res", name] if ANDROID_RESOURCES.split(' ').any(|kind| name.starts_with(kind)) => true,
        [.., name] => {
            SKIPPED_FOLDERS.split(' ').any(|skipped| case.is_same(skipped, name))
                || SKIPPED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || name.ends_with(".egg-info")
        }
        [] => false,
    }
}

pub fn is_source(path: &str, extension: &str) -> bool {
    let is_in = |folder: &str| path.split('/').any(|part| part == folder);
    EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
        || path.ends_with("conf/routes")
        || path.ends_with(".app.src")
        || (extension == "json" && (is_in("templates") || is_in("sections")))
}
