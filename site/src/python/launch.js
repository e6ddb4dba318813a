// The page's side of starting Python.

/** @import { Manifest } from "./runtime.js" */

/**
 * The inline script and the modules each have a copy of this file, so they meet in a global.
 * @type {{ headStart?: { worker: Worker, last?: Event } }}
 */
const shared = /** @type {any} */ (globalThis);

/** Start the worker that the first `launchWorker` will hand out. */
export function launchAhead() {
  /** @type {NonNullable<typeof shared.headStart>} */
  const ahead = { worker: newWorker() };
  // Before its first request a worker only reports its start-up, so the last message is enough.
  ahead.worker.onmessage = ahead.worker.onerror = (/** @type {Event} */ event) => {
    event.preventDefault();
    ahead.last = event;
  };
  shared.headStart = ahead;
}

/**
 * Start the worker. If its own script cannot be loaded, it fires `error`; launching again then
 * fetches the script afresh.
 * @returns {Worker}
 */
export function launchWorker() {
  const { worker, last } = shared.headStart ?? { worker: newWorker() };
  shared.headStart = undefined;
  worker.addEventListener("error", () => failures++);
  if (last) queueMicrotask(() => worker.dispatchEvent(last));
  return worker;
}

function newWorker() {
  const manifest = readManifest();
  // The manifest is not sent as a message, which would wait until the page is laid out.
  const [url, start] = [JSON.stringify(manifest.worker), `startFrom(${JSON.stringify(manifest)})`];
  // In a sandboxed frame Chromium starts no module worker from a blob. A classic one imports the
  // module, keeps the messages that come meanwhile, and hides the sign by which Pyodide refuses it.
  const type = origin === "null" ? "classic" : "module";
  const script =
    type === "module"
      ? `import { startFrom } from ${url}; ${start};`
      : `const early = [];
        onmessage = (event) => early.push(event);
        importScripts = undefined;
        import(${url})
          .then(({ startFrom }) => { ${start}; early.forEach(onmessage); })
          .catch(reportError);`;
  // A worker made from a blob inherits the page's Content-Security-Policy; one from a URL does not.
  const source = new Blob([script], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(source), { type, name: "python" });
}

let failures = 0;

/** @returns {Manifest} With absolute URLs, since a blob worker has no base for relative ones. */
export function readManifest() {
  const text = document.getElementById("manifest")?.textContent ?? "";
  /** @type {Manifest} */
  const manifest = JSON.parse(text, (key, value) =>
    key === "url" || key === "worker" ? new URL(value, document.baseURI).href : value,
  );
  // An import cannot be told to pass the HTTP cache by, which may hold the script that failed.
  if (failures > 0) manifest.worker += `?retry=${Date.now()}`;
  return { ...manifest, touchPoints: navigator.maxTouchPoints, opensLink: location.hash !== "" };
}
