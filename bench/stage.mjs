// One project in a scratch home, on which the contenders take turns.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { Model } from "../__test__/support/model.mjs";
import { Pi } from "../__test__/support/pi.mjs";
import { until } from "../__test__/support/processes.mjs";
import { PI } from "../__test__/support/programs.mjs";
import { installFixture } from "../__test__/support/servers.mjs";
import { World } from "../__test__/support/world.mjs";
import { assertRealSource } from "./answers.mjs";
import { BareClient } from "./bare.mjs";
import { copyProject } from "./projects.mjs";

/** Our default, given to everyone. */
const DAEMON_IDLE_TIMEOUT_MS = 2000;
/** A new daemon has started its query workers by then. */
export const DAEMON_WORKERS_UP_MS = 2500;

export class Stage {
  /** In place of a project's name: a server that ignores EOF and signals stands in for codegraph. */
  static STUBBORN = "stubborn server";
  /** In place of a project's name: the measure brings its own. */
  static BARE = "no project";
  world = new World();
  #name;
  #agentDirs = new Map();
  #holder;

  constructor(name) {
    this.#name = name;
    // A user's codegraph has no such cache.
    delete this.world.env.NODE_COMPILE_CACHE;
    this.world.env.CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS = String(DAEMON_IDLE_TIMEOUT_MS);
  }

  /** Each new contender runs once untimed, which fills its caches of compiled code and of tools. */
  async prepare(contenders) {
    await this.#placeProject();
    for (const contender of contenders.filter((candidate) => !this.#agentDirs.has(candidate))) {
      const agentDir = this.world.mkdir(`agent-${this.#agentDirs.size}`);
      this.#agentDirs.set(contender, this.world.write(agentDir, contender.files));
      const pi = await this.launch(contender);
      await this.ask(pi);
      await pi.quit();
      await this.clear();
    }
  }

  async #placeProject() {
    if (this.root || this.#name === Stage.BARE) return;
    if (this.#name === Stage.STUBBORN) {
      this.root = await this.world.project("alpha");
      installFixture(this.world);
    } else {
      this.project = await copyProject(this.#name, this.world);
      this.root = this.project.root;
    }
  }

  agentDirOf(contender) {
    return this.#agentDirs.get(contender);
  }

  /** A new pi that is ready for a prompt. `startupMs` runs from the spawn to its first reply. */
  async launch(contender, probes = []) {
    const agentDir = this.agentDirOf(contender);
    const model = new Model();
    this.world.write(agentDir, { "models.json": JSON.stringify({ providers: { scripted: await model.listen() } }) });
    const extensions = [...contender.extensions(agentDir), ...probes].flatMap((path) => ["-e", path]);
    const words = [PI.script, "--mode", "rpc", "--provider", "scripted", "--model", "scripted", ...extensions];
    const env = { ...this.world.env, PI_CODING_AGENT_DIR: agentDir };
    const began = performance.now();
    const child = spawn(process.execPath, words, { cwd: this.root, env, detached: true });
    child.on("exit", () => model.close());
    const pi = new Pi(child, model, this.world.folder);
    this.world.pis.push(pi);
    await pi.send("get_state");
    return Object.assign(pi, { contender, startupMs: performance.now() - began });
  }

  /** One prompt and one call, timed from the prompt to the model's receipt of the answer, and the call alone. */
  async ask(pi, query = this.project?.questions[0] ?? "anything") {
    const { tool } = pi.contender;
    // With no integration, pi reads a file instead, so that it still runs a whole turn with a tool.
    const call = tool ? { name: tool, args: { query } } : { name: "read", args: { path: this.project.sampleFile } };
    const began = performance.now();
    const ended = pi.event(({ type }) => type === "tool_execution_end", pi.events.length).then(() => performance.now());
    const [{ requests, text, isError }, endedAt] = await Promise.all([pi.prompt(call), ended]);
    assert.ok(!isError, `${pi.contender.name} gave an error: ${text}\n${pi.stray}${pi.notices.join("\n")}`);
    if (tool && this.project) assertRealSource(this.root, text);
    return { text, promptMs: requests[1].at - began, callMs: endedAt - requests[0].at };
  }

  /** Starts a daemon, warms it up, and keeps it up until `clear`. Gives a bare client on its socket. */
  async holdDaemon() {
    const starter = await BareClient.spawn(this.root, this.world.env);
    await starter.explore(this.project.questions[0]);
    this.#holder = await BareClient.attach(this.root);
    await starter.close();
    await pause(DAEMON_WORKERS_UP_MS);
    for (const question of this.project.questions) await this.#holder.explore(question);
    await this.#onlyDaemonLeft();
    return this.#holder;
  }

  /** Quits `pi` and waits for its servers to go, so that they do not slow the next contender. */
  async dismiss(pi) {
    await pi.quit();
    await this.#onlyDaemonLeft();
  }

  #onlyDaemonLeft() {
    const left = () => this.world.besideDaemons();
    return until(
      () => `only the daemon is left: ${JSON.stringify(left())}`,
      () => left().length === 0,
    );
  }

  /** Ends every process of this stage. A daemon is asked first, so that it removes its lock. */
  async clear() {
    await this.#holder?.close();
    this.#holder = undefined;
    const pis = this.world.pis.splice(0);
    if (this.project) {
      await Promise.all(pis.map((pi) => pi.quit()));
      await this.#onlyDaemonLeft();
      for (const { pid } of this.world.daemons()) process.kill(pid, "SIGTERM");
      await this.world.family.gone();
    }
    await this.world.family.killAll();
    const faults = pis.flatMap((pi) => pi.events.filter(({ type }) => type === "extension_error"));
    assert.deepEqual(faults, []);
  }

  end() {
    return this.world.end();
  }
}
