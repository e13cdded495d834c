// A thread that stands in for the daemon, and gives its recorded results at once.
import { createServer } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { readMessages } from "../bare.mjs";

const { hello, results } = workerData;
const encoded = new Map(Object.entries(results).map(([method, result]) => [method, JSON.stringify(result)]));

const server = createServer((socket) => {
  socket.write(`${JSON.stringify(hello)}\n`);
  readMessages(socket, ({ id, method }) => {
    if (id === undefined) return;
    socket.write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${encoded.get(method)}}\n`);
  });
});
server.listen(hello.socketPath, () => parentPort.postMessage("listening"));
parentPort.once("message", () => server.close());
