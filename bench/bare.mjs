// The least that an MCP client can do, as the floor for ours.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";

export const socketOf = (root) => join(root, ".codegraph/daemon.sock");

/** Calls `onMessage` with each line of JSON. Faster than `readline`, which would flatter us. */
export function readMessages(stream, onMessage) {
  let unfinished = "";
  stream.setEncoding("utf8").on("data", (text) => {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop();
    for (const line of lines) onMessage(JSON.parse(line));
  });
}

export class BareClient {
  #output;
  #closed;
  #pending = new Map();
  #ids = 0;

  constructor(input, output) {
    this.#output = output;
    readMessages(input, (message) => this.#pending.get(message.id)?.(message));
    output.on("error", () => {}); // The close that follows fails the requests.
    this.#closed = new Promise((resolve) => input.on("close", resolve)).then(() => {
      for (const settle of this.#pending.values()) settle({ error: { message: "the server went away" } });
    });
  }

  /** Through a new `codegraph serve --mcp`. */
  static spawn(root, env) {
    const server = spawn("codegraph", ["serve", "--mcp"], { cwd: root, env, stdio: ["pipe", "pipe", "ignore"] });
    return new BareClient(server.stdout, server.stdin).#initialize();
  }

  /** On the socket of a daemon that is up. */
  static async attach(root) {
    const socket = connect(socketOf(root));
    const [hello] = await once(socket, "data");
    const client = Object.assign(new BareClient(socket, socket), { hello: JSON.parse(hello) });
    client.#send({ codegraph_client: 1, pid: process.pid, hostPid: process.pid });
    return client.#initialize();
  }

  async #initialize() {
    const clientInfo = { name: "bare", version: "0" };
    this.greeting = await this.request("initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo });
    this.#send({ jsonrpc: "2.0", method: "notifications/initialized" });
    return this;
  }

  #send(message) {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }

  async request(method, params = {}) {
    const id = ++this.#ids;
    const reply = new Promise((resolve) => this.#pending.set(id, resolve));
    this.#send({ jsonrpc: "2.0", id, method, params });
    const { result, error } = await reply;
    this.#pending.delete(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async explore(query) {
    const { content } = await this.request("tools/call", { name: "codegraph_explore", arguments: { query } });
    return content[0].text;
  }

  close() {
    this.#output.end();
    return this.#closed;
  }
}
