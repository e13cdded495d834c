// The platforms that have a package, by the name of their folder in npm/. `abi` ends its name, as napi-rs has it.
export const GLIBC_FLOOR = "2.17";
export const MACOS_FLOOR = "11.0";

const linux = { os: "linux", abi: "-gnu", library: "libpi_codegraph_native.so", sidecar: "mcp-tether" };
const darwin = { os: "darwin", abi: "", library: "libpi_codegraph_native.dylib", sidecar: "mcp-tether" };
const win32 = { os: "win32", abi: "-msvc", library: "pi_codegraph_native.dll", sidecar: "mcp-tether.exe" };

export const PLATFORMS = {
  "linux-x64": { ...linux, target: "x86_64-unknown-linux-gnu" },
  "linux-arm64": { ...linux, target: "aarch64-unknown-linux-gnu" },
  "darwin-arm64": { ...darwin, target: "aarch64-apple-darwin" },
  "darwin-x64": { ...darwin, target: "x86_64-apple-darwin" },
  "win32-x64": { ...win32, target: "x86_64-pc-windows-msvc" },
  "win32-arm64": { ...win32, target: "aarch64-pc-windows-msvc" },
};

/** Windows needs Microsoft's libraries, so it links only on Windows. */
export const BUILDABLE = Object.keys(PLATFORMS).filter(
  (name) => name.startsWith("win32") === (process.platform === "win32"),
);
