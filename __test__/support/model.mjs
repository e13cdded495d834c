// A scripted model behind an OpenAI-style endpoint on loopback. It records what pi tells it.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/** One request from pi, as the model sees it. */
function describe(body) {
  const texts = (...roles) => body.messages.filter(({ role }) => roles.includes(role)).map(textOf);
  const system = texts("system", "developer").join("\n");
  const declared = (body.tools ?? []).map((tool) => tool.function);
  const latest = body.messages.slice(body.messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    body,
    at: performance.now(),
    system,
    declared,
    tools: declared.map(({ name }) => name).filter((name) => name.includes("codegraph")),
    guidance: system.match(/<codegraph>\n(.*)\n<\/codegraph>/s)?.[1],
    /** On the step just before: a message of its own, or with an older pi the end of a result. */
    note: latest.map((message) => textOf(message).match(/\[codegraph: .*\]$/s)?.[0] ?? "").join(""),
    results: texts("tool"),
    prompts: texts("user"),
  };
}

export class Model {
  requests = [];
  /**
   * What to do on each coming request: a call, a list of calls, a string to say, or a function that
   * gives one of those. A call is `{ name, args }`; with `beforeArgs`, its arguments wait for that function.
   */
  steps = [];
  #calls = 0;
  #server = createServer((request, response) => this.#serve(request, response).catch(() => response.destroy()));

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return {
      baseUrl: `http://127.0.0.1:${this.#server.address().port}/v1`,
      api: "openai-completions",
      apiKey: "none",
      models: [{ id: "scripted", contextWindow: 10_000_000 }],
    };
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request, response) {
    const seen = describe(await json(request));
    this.requests.push(seen);
    const next = this.steps.shift() ?? "Done.";
    const step = typeof next === "function" ? await next(seen) : next;
    const send = (delta, finish_reason = null) =>
      response.write(`data: ${JSON.stringify({ id: "scripted", choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (typeof step === "string") {
      send({ role: "assistant", content: step }, "stop");
    } else {
      for (const [index, { name, args, beforeArgs }] of [step].flat().entries()) {
        send({
          tool_calls: [{ index, id: `call_${++this.#calls}`, type: "function", function: { name, arguments: "" } }],
        });
        await beforeArgs?.();
        send({ tool_calls: [{ index, function: { arguments: JSON.stringify(args) } }] });
      }
      send({}, "tool_calls");
    }
    response.end("data: [DONE]\n\n");
  }
}

export const explore = (query, more = {}) => ({ name: "codegraph_explore", args: { query, ...more } });
export const show = (names, more = {}) => ({ name: "codegraph_show", args: { names, ...more } });
export const bash = (command) => ({ name: "bash", args: { command } });
export const edit = (path, oldText, newText) => ({ name: "edit", args: { path, edits: [{ oldText, newText }] } });
export const write = (path, content) => ({ name: "write", args: { path, content } });
export const read = (path, more = {}) => ({ name: "read", args: { path, ...more } });
