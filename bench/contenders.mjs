// The set-ups of pi that are compared. `files` go in the contender's own agent folder.
import { join } from "node:path";
import { ROOT } from "../__test__/support/programs.mjs";
import { adapterPackage } from "./projects.mjs";

const mcpConfig = (options) => ({
  "mcp.json": JSON.stringify({
    mcpServers: { codegraph: { command: "codegraph", args: ["serve", "--mcp"], ...options } },
  }),
});

export const EMPTY = {
  name: "empty extension",
  files: { "empty.ts": "export default function (): void {}\n" },
  extensions: (agentDir) => [join(agentDir, "empty.ts")],
};

export const OURS = {
  name: "pi-codegraph-native",
  isOurs: true,
  tool: "codegraph_explore",
  files: {},
  extensions: () => [ROOT],
};

export const OURS_EARLY = {
  ...OURS,
  name: "pi-codegraph-native, start: session",
  files: { "codegraph.json": JSON.stringify({ start: "session" }) },
};

export const BUILT_IN = {
  name: "built-in MCP",
  tool: "mcp__codegraph__codegraph_explore",
  files: mcpConfig({ exposure: "direct" }),
  extensions: () => [],
};

export const ADAPTER = {
  name: "pi-mcp-adapter",
  tool: "codegraph_explore",
  files: mcpConfig({ directTools: true, toolPrefix: "none" }),
  extensions: () => [adapterPackage()],
};

/** Not a pi: the least that any MCP client must do. */
export const BARE = { name: "bare client" };

export const INTEGRATIONS = [OURS, BUILT_IN, ADAPTER];
