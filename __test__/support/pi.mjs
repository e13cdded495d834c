// Drives one real pi in RPC mode.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { explore } from "./model.mjs";
import { PI } from "./programs.mjs";

const RUN_IS_OVER = PI.version.startsWith("0.") ? "agent_end" : "agent_settled";
const PATIENCE_MS = 60_000;

export const firstLine = ({ text }) => text.split("\n")[0];

export class Pi {
  events = [];
  /** Whatever pi wrote that is not an event. */
  stray = "";
  #watchers = new Set();
  #ids = 0;

  constructor(child, model, folder) {
    Object.assign(this, { child, model, folder, pid: child.pid, exited: once(child, "exit") });
    const decoder = new StringDecoder();
    let unfinished = "";
    child.stdout.on("data", (bytes) => {
      const lines = (unfinished + decoder.write(bytes)).split("\n");
      unfinished = lines.pop();
      for (const line of lines) {
        if (line.startsWith("{")) this.events.push(JSON.parse(line));
        else this.stray += line;
      }
      for (const look of this.#watchers) look();
    });
    child.stderr.on("data", (bytes) => {
      this.stray += bytes;
    });
    child.stdin.on("error", () => {}); // Tests kill pi while they write to it.
  }

  /** The first event from position `from` on that `matches`. */
  event(matches, from = 0) {
    return new Promise((resolve, reject) => {
      const settle = (finish, value) => {
        clearTimeout(timer);
        this.#watchers.delete(look);
        this.child.off("close", fail);
        finish(value);
      };
      const fail = () => {
        const last = JSON.stringify(this.events.slice(-3)).slice(-1500);
        settle(reject, new Error(`no event ${matches}\nlast events: ${last}\n${this.stray}`));
      };
      const look = () => {
        for (; from < this.events.length; from++) {
          if (matches(this.events[from])) return settle(resolve, this.events[from]);
        }
      };
      const timer = setTimeout(fail, PATIENCE_MS);
      this.child.on("close", fail);
      this.#watchers.add(look);
      look();
    });
  }

  write(message) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async send(type, fields = {}) {
    const id = String(++this.#ids);
    const response = this.event((event) => event.type === "response" && event.id === id, this.events.length);
    this.write({ id, type, ...fields });
    const { success, error, data } = await response;
    if (!success) throw new Error(`${type}: ${error}`);
    return data;
  }

  /** One prompt, which the model answers with `steps`. Gives its requests and the tools' results. */
  prompt(...steps) {
    return this.say("Go on.", ...steps);
  }

  async say(message, ...steps) {
    const [from, firstRequest] = [this.events.length, this.model.requests.length];
    this.model.steps = steps;
    await Promise.all([this.send("prompt", { message }), this.event((e) => e.type === RUN_IS_OVER, from)]);
    const events = this.events.slice(from);
    const requests = this.model.requests.slice(firstRequest);
    const results = events
      .filter(({ type }) => type === "tool_execution_end")
      .map(({ result, isError, toolName }) => ({
        toolName,
        text: result.content[0].text,
        details: result.details,
        isError,
      }));
    const waits = events
      .filter(({ type, toolName }) => type === "tool_execution_update" && toolName.startsWith("codegraph"))
      .map(({ partialResult }) => partialResult.content[0].text);
    const notes = requests.slice(1).map(({ note }) => note);
    return { ...requests[0], requests, results, waits, notes, note: notes.at(-1), ...results.at(-1) };
  }

  ask(query, more) {
    return this.prompt(explore(query, more));
  }

  /** Runs `/codegraph <line>` and gives the first notice that matches. */
  async command(line, pattern = /./) {
    const from = this.events.length;
    const notice = this.event((event) => event.method === "notify" && pattern.test(event.message), from);
    const [{ message }] = await Promise.all([notice, this.send("prompt", { message: `/codegraph ${line}`.trim() })]);
    return message;
  }

  /** Runs `/codegraph <line>`, answers its question, and gives that with the first notice that matches. */
  async confirm(line, confirmed, pattern) {
    const question = this.event(({ method }) => method === "confirm", this.events.length);
    const outcome = this.command(line, pattern);
    const { id, title, message } = await question;
    this.write({ type: "extension_ui_response", id, confirmed });
    return { title, message, outcome: await outcome };
  }

  async switchTo(cwd) {
    const id = randomUUID();
    const sessionPath = join(this.folder, `${id}.jsonl`);
    const header = { type: "session", version: 3, id, timestamp: new Date().toISOString(), cwd };
    writeFileSync(sessionPath, `${JSON.stringify(header)}\n`);
    await this.send("switch_session", { sessionPath });
  }

  /** Lets go of the record, for a long run. */
  forget() {
    this.model.requests.length = 0;
    this.events = this.events.filter(({ type }) => type === "extension_error");
  }

  get notices() {
    return this.events.filter(({ method }) => method === "notify").map(({ message }) => message);
  }

  get footers() {
    return this.events.filter(({ statusKey }) => statusKey === "codegraph").map(({ statusText }) => statusText);
  }

  quit() {
    this.child.stdin.end();
    return this.exited;
  }
}
