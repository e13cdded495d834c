// Real pi's TUI in a real terminal: a tmux server of the test's own.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "./processes.mjs";
import { PI, ROOT } from "./programs.mjs";

const found = spawnSync("sh", ["-c", "command -v tmux"], { encoding: "utf8" }).stdout?.trim();
export const NEEDS_TMUX = { lacks: () => !found && "tmux" };

export class Terminal {
  static async open(world, cwd, { columns = 100, rows = 60, args = [], quietStartup = true } = {}) {
    const scripted = await world.model();
    world.write(world.agentDir, { "settings.json": JSON.stringify({ quietStartup, theme: "dark" }) });
    const pi = [process.execPath, PI.script, ...scripted.args, "-e", ROOT, ...args];
    const terminal = Object.assign(Terminal.running(world, cwd, pi, { columns, rows }), { model: scripted.model });
    await terminal.shows(/scripted/);
    return terminal;
  }

  /** Any program, in place of pi. */
  static running(world, cwd, command, { columns = 300, rows = 60 } = {}) {
    const terminal = Object.assign(new Terminal(), { world, model: {}, log: join(world.folder, "terminal.log") });
    world.write(world.home, { ".tmux.conf": "set -g extended-keys on\nset -g status off\n" });
    terminal.tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "-c", cwd, ...command);
    terminal.tmux("pipe-pane", `cat > '${terminal.log}'`);
    return terminal;
  }

  tmux(...words) {
    const env = { ...this.world.env, LANG: "C.UTF-8", COLORTERM: "truecolor" };
    return execFileSync(found, ["-u", "-S", join(this.world.folder, "tmux"), ...words], { env, encoding: "utf8" });
  }

  screen(...flags) {
    return this.tmux("capture-pane", "-p", ...flags);
  }

  /** Every byte that pi has written to the terminal. */
  get bytes() {
    return readFileSync(this.log, "utf8");
  }

  shows(pattern) {
    return until(
      () => `${pattern} on the screen:\n${this.screen()}`,
      () => this.screen().match(pattern)?.input,
      30_000,
    );
  }

  press(key) {
    this.tmux("send-keys", key);
  }

  async type(text) {
    this.tmux("send-keys", "-l", text);
    await this.shows(text.trimEnd());
  }

  async prompt(text, ...steps) {
    this.model.steps = steps;
    await this.type(text);
    this.press("Enter");
  }
}
