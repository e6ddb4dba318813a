// Serves one release from the cache. It becomes active only once every file is cached.

import { clientsClaim } from "workbox-core";
import { registerRoute, setCatchHandler } from "workbox-routing";
import { PAGE, RELEASE } from "./release.js";
import { Store } from "./store.js";

/** TypeScript cannot hold the page's globals and a service worker's in one project. */
const worker = /** @type {any} */ (self);
/** @type {import("./release.js").Release} */
const release = worker.release;
/** @type {ServiceWorkerRegistration} */
const registration = worker.registration;
const { scope } = registration;
const savesData = new URLSearchParams(location.search).has("save-data");
const store = new Store(scope, release.files);

/** @param {URL} url */
function pathOf({ origin, pathname }) {
  const address = origin + pathname;
  return address.startsWith(scope) ? address.slice(scope.length) || PAGE : "";
}

/**
 * Cache every missing file, one at a time, to leave bandwidth for the visitor.
 * @param {Event} event
 */
async function fill(event, wantsAll = !savesData) {
  for (const path of new Set([...release.core, ...Object.keys(release.files)])) {
    // What the page has used is in the HTTP cache, and is not downloaded again.
    if (!wantsAll && !release.core.includes(path)) {
      await store.keep(path, ["only-if-cached"], event);
    } else if (!(await store.keep(path, ["force-cache", "reload"], event))) {
      throw new Error(`${path} is missing or damaged, or there is no room for it.`);
    }
  }
}

/**
 * Replace what the browser has evicted, and drop earlier releases once no tab can want them.
 * @param {Event} event Sent by a tab that runs this release.
 */
async function tidy(event) {
  await fill(event);
  /** @type {{ url: string }[]} */
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const isAlone = tabs.filter(({ url }) => pathOf(new URL(url)) === PAGE).length === 1;
  if (isAlone && !registration.installing && !registration.waiting) await store.prune();
}

/**
 * Repair the cache as far as the network allows, and return whether it is complete.
 * @param {Event} event
 * @param {boolean} wantsAll
 */
async function audit(event, wantsAll) {
  if (await store.verify()) return "complete";
  await fill(event, wantsAll || !savesData).catch(() => {});
  return (await store.verify()) ? "complete" : "partial";
}

// Taking over disturbs no open tab, since the files of its release stay in the store.
worker.addEventListener("install", (/** @type {any} */ event) => {
  event.waitUntil(fill(event).then(() => worker.skipWaiting()));
});
clientsClaim();

worker.addEventListener("message", (/** @type {any} */ event) => {
  const reply = (/** @type {unknown} */ answer) => event.ports[0]?.postMessage(answer);
  if (event.data?.version === release.version) {
    return event.waitUntil(audit(event, event.data.wantsAll).then(reply, () => reply("failed")));
  }
  const isCurrent = event.data === release.version;
  reply(isCurrent);
  // With no network this fails, and the next visit tries again.
  if (isCurrent) event.waitUntil(tidy(event).catch(() => {}));
});

registerRoute(
  ({ url }) => pathOf(url) === RELEASE,
  async () => new Response(JSON.stringify(release)),
);
registerRoute(
  ({ url }) => store.covers(pathOf(url)),
  ({ url, request, event }) => store.answer(pathOf(url), request, event),
);
// Should storage fail, the site works as if there were no service worker.
setCatchHandler(({ request }) => fetch(request).catch(() => Response.error()));
