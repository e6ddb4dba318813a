// The page's side of offline use: starts the service worker, and looks for new releases.

import { effect } from "@preact/signals";
import { byId } from "../lib/dom.js";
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
export function calm() {
  return new Promise((resolve) => {
    effect(function () {
      const { state } = python.health.value;
      if (state === "loading" || (state === "ready" && python.busy.value)) return;
      this.dispose();
      if ("requestIdleCallback" in window) requestIdleCallback(resolve, { timeout: 2000 });
      else resolve(undefined);
    });
  });
}

/**
 * @param {ServiceWorker} worker
 * @param {string | import("./release.js").Audit} question
 * @returns {Promise<any>} False if the worker serves another release than the question names.
 */
export function askWorker(worker, question) {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(question, [port2]);
  });
}

/** @param {ServiceWorker} worker */
const isServedBy = (worker) => askWorker(worker, VERSION);

/**
 * Have the host's release stored. Resolves once its worker is in charge, or has given up.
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
 * this address next: localhost:8000 has many tenants.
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
    if (workers.controller && !(await isServedBy(workers.controller))) renew(calm());
  });

  await calm();
  // No network, no storage or a broken deployment: the page goes on as it is.
  const look = () =>
    install(workers)
      .catch(() => workers.controller && retireIfRemoved(workers))
      .catch(() => {});

  look();
  // Hearing from a tab of its own release, the service worker tidies its store.
  if (workers.controller) isServedBy(workers.controller);
  addEventListener("online", look);
  document.addEventListener("visibilitychange", () => document.hidden || look());
  // A link that this release refuses may be one that the next can read.
  notice.subscribe((message) => message && look());
}
