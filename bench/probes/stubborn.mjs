// An MCP server that any client accepts. It ignores EOF and signals, and so does its helper.
import { spawn } from "node:child_process";
import { readMessages } from "../bare.mjs";

/** Longer than any measure, yet not forever if the benchmark itself is killed. */
const LIFE_SECONDS = 600;
const inputSchema = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };
const RESULTS = {
  initialize: {
    protocolVersion: "2024-11-05",
    capabilities: { tools: {} },
    serverInfo: { name: "stubborn", version: "0" },
  },
  "tools/list": { tools: [{ name: "codegraph_explore", description: "Answers, and never leaves.", inputSchema }] },
  "tools/call": { content: [{ type: "text", text: "answered" }] },
};

for (const signal of ["SIGTERM", "SIGHUP", "SIGINT"]) process.on(signal, () => {});
spawn("/bin/sh", ["-c", `trap '' TERM HUP INT; exec sleep ${LIFE_SECONDS}`], { stdio: "ignore" });
setTimeout(process.exit, LIFE_SECONDS * 1000);

readMessages(process.stdin, ({ id, method }) => {
  const reply = RESULTS[method] ? { result: RESULTS[method] } : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
});
