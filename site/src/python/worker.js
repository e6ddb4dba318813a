// Both workers run this script. The page's calls `startFrom`, and the sandbox's waits for its files.

import { startPython } from "./runtime.js";
import { isFitSandbox, receivePack, startSandbox } from "./sandbox-worker.js";
import { Scheduler } from "./scheduler.js";

/** @import { Manifest, Python } from "./runtime.js" */

/**
 * @param {object} message
 * @param {Transferable[]} [transfer]
 */
const post = (message, transfer = []) => self.postMessage(message, { transfer });
const scheduler = new Scheduler(post);

/** @param {Manifest} manifest */
export function startFrom(manifest) {
  serve(
    startPython(manifest, (loaded, total) => post({ type: "progress", share: loaded / total })),
  );
}

/** @param {Promise<Python>} starting */
async function serve(starting, { isSandbox = false } = {}) {
  try {
    const runtime = await starting;
    // For the browser's console, and for benchmarks that must run in this very runtime.
    Object.assign(self, { pyodide: runtime.pyodide });
    scheduler.start(runtime, isSandbox);
    post({ type: "ready" });
  } catch (error) {
    post({ type: "failed", message: /** @type {Error} */ (error).message });
  }
}

// Not async: what this throws must reach the page as the worker's error event.
self.onmessage = ({ data }) => {
  if (data.type === "request") scheduler.add(data.request);
  if (data.type === "cancel") scheduler.cancel(data.channel);
  if (data.type === "ping") post({ type: "pong" });
  if (data.type === "inspect") isFitSandbox().then((fit) => post({ type: fit ? "fit" : "unfit" }));
  if (data.type === "pack") receivePack(data);
  if (data.type === "feed") serve(startSandbox(data, post), { isSandbox: true });
};
