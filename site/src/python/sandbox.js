// The page's side of the worker that runs visitors' code. That worker can fetch nothing, so the
// page feeds it its script, the runtime and any pack.

import { download } from "./download.js";
import { readManifest } from "./launch.js";

export { screened } from "./screen.js";

/** @import { Line } from "./engine.js" */

const START_SECONDS = 90;

/** @param {string} url */
async function scriptAt(url) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) throw new Error("Python’s script could not be downloaded.");
  return response.text();
}

/** @returns {Line} */
export function launchSandbox() {
  const { worker, frame: srcdoc, files, packs, info, touchPoints } = readManifest();
  const frame = Object.assign(document.createElement("iframe"), {
    hidden: true,
    srcdoc,
    title: "Sandbox for your code",
  });
  frame.setAttribute("sandbox", "allow-scripts");
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  document.body.append(frame);

  const { port1: port, port2 } = new MessageChannel();
  /** @type {Line} */
  const line = {
    onmessage: null,
    onerror: null,
    postMessage: (message) => port.postMessage(message),
    terminate() {
      clearTimeout(timer);
      line.onmessage = null;
      port.close();
      frame.remove();
    },
  };
  const tell = (/** @type {object} */ data) =>
    line.onmessage?.(new MessageEvent("message", { data }));
  const fail = (/** @type {Error} */ { message }) => tell({ type: "failed", message });
  const timer = setTimeout(fail, START_SECONDS * 1000, new Error("Python did not start."));

  const unsent = new Map(Object.entries(packs));
  port.onmessage = ({ data }) => {
    if (data.type === "ready") clearTimeout(timer);
    const pack = data.type === "pack" && unsent.get(data.text);
    if (!pack) return tell(data);
    unsent.delete(data.text);
    download(pack).then(
      (bytes) => port.postMessage({ type: "pack", name: data.text, bytes }, [bytes.buffer]),
      fail,
    );
  };

  async function feed() {
    const parts = Object.entries(files).map(async ([name, file]) => [name, await download(file)]);
    const [script, entries] = await Promise.all([scriptAt(worker), Promise.all(parts), loaded]);
    frame.contentWindow?.postMessage(script, "*", [port2]);
    port.postMessage({ type: "feed", info, touchPoints, parts: Object.fromEntries(entries) });
  }
  feed().catch(fail);
  return line;
}
