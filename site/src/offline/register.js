// The page's side of offline use: starts the service worker, and looks for new releases.

import { byId } from "../lib/dom.js";
import { until } from "../lib/reactive.js";
import { python } from "../python/ask.js";
import { notice } from "../state/notice.js";
import { SERVICE_WORKER } from "./release.js";
import { prepareRenewal } from "./renewal.js";

/** @type {string} */
export const VERSION = JSON.parse(byId("version").textContent ?? "");

/** @returns {ServiceWorkerContainer | undefined} */
export function serviceWorkers() {
  try {
    return navigator.serviceWorker; // Undefined on plain http.
  } catch {
    return undefined; // A sandboxed frame may not even ask.
  }
}

/** Resolves once Python has started or failed to, and has answered the first requests. */
export async function whenIdle() {
  await until(() => {
    const { state } = python.health.value;
    return state === "failed" || (state === "ready" && !python.busy.value);
  });
  if ("requestIdleCallback" in window)
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 2000 }));
}

/**
 * @param {ServiceWorker} worker
 * @param {string | import("./release.js").Audit} message
 * @returns {Promise<any>} False if the worker serves another release than the message names.
 */
export function askWorker(worker, message) {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(message, [port2]);
  });
}

/** @param {ServiceWorker} worker */
const isServedBy = (worker) => askWorker(worker, VERSION);

/**
 * Install the server's current release. Resolves once its worker is active, or has failed.
 * @param {ServiceWorkerContainer} workers
 */
export async function install(workers) {
  const savesData = /** @type {any} */ (navigator).connection?.saveData;
  const registration = await workers.register(SERVICE_WORKER + (savesData ? "?save-data" : ""));
  if (!registration.installing) await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker && worker.state !== "activated" && worker.state !== "redundant") {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}

/**
 * A browser keeps a service worker whose script is gone, and so would hide whatever is served at
 * this address next: many projects share localhost:8000.
 * @param {ServiceWorkerContainer} workers
 */
async function retireIfRemoved(workers) {
  const { ok, status, headers } = await fetch(SERVICE_WORKER, { cache: "no-store" });
  const isGone = status === 404 || (ok && headers.get("Content-Type")?.includes("html"));
  const registration = await workers.getRegistration();
  if (isGone && registration?.scope === new URL(".", location.href).href) {
    await registration.unregister();
  }
}

export async function keepOffline() {
  const workers = serviceWorkers();
  if (!workers) return;
  const renew = prepareRenewal();
  workers.addEventListener("controllerchange", async () => {
    if (workers.controller && !(await isServedBy(workers.controller))) renew(whenIdle());
  });

  await whenIdle();
  // With no network, no storage or a broken deployment, the page goes on as it is.
  const checkForRelease = () =>
    install(workers)
      .catch(() => workers.controller && retireIfRemoved(workers))
      .catch(() => {});

  checkForRelease();
  // This message makes a service worker of the same release repair and prune its cache.
  if (workers.controller) isServedBy(workers.controller);
  addEventListener("online", checkForRelease);
  document.addEventListener("visibilitychange", () => document.hidden || checkForRelease());
  // A link that this release refuses may be one that the next can read.
  notice.subscribe((message) => message && checkForRelease());
}
