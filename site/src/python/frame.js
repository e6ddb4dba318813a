// The whole script of the sandbox's frame; the build writes it into the frame's document.
// The frame exists to give its worker an opaque origin and a policy that allows no request at all.
// Visitors' code cannot reach in here, so this is also where floods and huge messages stop.

/**
 * Start a worker, and return it only if it confirms that it is isolated. It has run no code yet.
 * @param {string} script
 */
async function isolatedWorker(script) {
  const urls = [
    `data:text/javascript,${encodeURIComponent(script)}`,
    // WebKit lets a data: worker import nothing. One from a blob has this frame's opaque origin.
    URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
  ];
  for (const url of urls) {
    const worker = await new Promise((resolve) => {
      const candidate = new Worker(url, { type: "module", name: "sandbox" });
      candidate.onmessage = candidate.onerror = (/** @type {any} */ event) =>
        resolve(event.data?.type === "fit" ? candidate : candidate.terminate());
      candidate.postMessage({ type: "inspect" });
    }).catch(() => null);
    if (worker) return /** @type {Worker} */ (worker);
  }
  return null;
}

addEventListener("message", async ({ source, data, ports: [page] }) => {
  if (source !== parent) return;
  const MOST_CHARACTERS = 1_000_000;
  const MOST_BUFFERS = 64;
  const MOST_BYTES = 48e6;
  const BURST = 5000;
  const worker = await isolatedWorker(data);
  if (!worker) {
    const message = "This browser cannot make a sandbox for your code, so it is not run here.";
    return page.postMessage({ type: "failed", message });
  }
  let [allowance, countedAt] = [BURST, performance.now()];

  /** @param {string} cause */
  const stop = (cause) => {
    worker.onmessage = null;
    worker.terminate();
    page.postMessage({ type: "died", cause });
  };

  page.onmessage = (event) => worker.postMessage(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    stop("error");
  };
  worker.onmessage = (event) => {
    const now = performance.now();
    allowance = Math.min(BURST, allowance + now - countedAt) - 1;
    countedAt = now;
    const { type, id = 0, text = "", buffers = [] } = event.data ?? {};
    const fits =
      allowance > 0 &&
      ["ready", "failed", "full", "pong", "beat", "turn", "pack", "reply"].includes(type) &&
      Number.isInteger(id) &&
      typeof text === "string" &&
      text.length <= MOST_CHARACTERS &&
      Array.isArray(buffers) &&
      buffers.length <= MOST_BUFFERS &&
      [...buffers].every((buffer) => buffer instanceof ArrayBuffer) &&
      buffers.reduce((sum, buffer) => sum + buffer.byteLength, 0) <= MOST_BYTES;
    if (!fits) stop("nonsense");
    else if (type === "full") stop("memory");
    else if (type === "failed") stop("error");
    else page.postMessage({ type, id, text, buffers: [...buffers] }, [...new Set(buffers)]);
  };
});
