// As much of a language server's client as it takes to ask questions.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { offsetAt, placeOf, positionAt } from "./text.mjs";

/** The server was still taking in a change, and wants the question again. */
const CONTENT_MODIFIED = -32801;

export async function languageServer(root, files, [command, ...words], { env, capabilities, initializationOptions }) {
  const child = spawn(command, words, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const events = new EventEmitter();
  const exited = once(child, "exit");
  const onExit = () => events.emit("error", new Error(`${command} has ended`));
  child.on("exit", onExit);

  function send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }
  onMessages(child.stdout, (message) => {
    if (!message.method) events.emit(`reply ${message.id}`, message);
    else if (message.id === undefined) events.emit(message.method, message.params);
    else send({ id: message.id, result: message.params?.items?.map(() => null) ?? null });
  });

  let lastId = 0;
  async function ask(method, params) {
    send({ id: ++lastId, method, params });
    const [{ result, error }] = await once(events, `reply ${lastId}`);
    if (error?.code === CONTENT_MODIFIED) return ask(method, params);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  const tell = (method, params) => send({ method, params });
  const documentOf = (path) => ({ uri: pathToFileURL(join(root, path)).href });

  const workspaceFolders = [{ ...documentOf("."), name: "project" }];
  await ask("initialize", { processId: process.pid, workspaceFolders, capabilities, initializationOptions });
  tell("initialized", {});

  return {
    ask,
    tell,
    events,
    documentOf,
    /** The places that a request such as `definition` leads to from a word. */
    async placesFrom(request, path, offset) {
      const position = positionAt(files[path], offset);
      const found = await ask(`textDocument/${request}`, { textDocument: documentOf(path), position });
      return [found ?? []].flat().map(({ uri, range: { start } }) => {
        const target = relative(root, fileURLToPath(uri));
        return placeOf(target, target in files ? offsetAt(files[target], start) : start.line);
      });
    },
    close() {
      // What is still unwritten would fail on the closed pipe.
      child.stdin.destroy();
      child.off("exit", onExit).kill();
      return exited;
    },
  };
}

function onMessages(stream, handle) {
  let pending = Buffer.alloc(0);
  stream.on("data", (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const [header, length] = pending.toString("latin1", 0, 200).match(/^Content-Length: (\d+).*?\r\n\r\n/s) ?? [];
      const end = header?.length + Number(length);
      if (!(end <= pending.length)) return;
      handle(JSON.parse(pending.subarray(header.length, end)));
      pending = pending.subarray(end);
    }
  });
}
