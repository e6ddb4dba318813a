// The service worker's cache. Releases share it: a key holds its content's hash, so they cannot mix.

import { copyResponse } from "workbox-core";
import { CacheFirst } from "workbox-strategies";

/** @import { Release } from "./release.js" */

const HASHED_NAME = /^(assets|runtime)\//;

/** @type {(response: Response, integrity?: string) => Promise<boolean>} */
async function hasHash(response, integrity) {
  try {
    const hash = await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer());
    return integrity === `sha256-${btoa(String.fromCharCode(...new Uint8Array(hash)))}`;
  } catch {
    return false;
  }
}

export class Store {
  #scope;
  #files;
  #cacheName;

  /**
   * @param {string} scope The address of the site's folder.
   * @param {Release["files"]} files
   */
  constructor(scope, files) {
    this.#scope = scope;
    this.#files = new Map(Object.entries(files));
    // Other sites, and other copies of this one, may share the origin.
    this.#cacheName = `thalweg ${scope}`;
  }

  /**
   * Whether the file is this release's, or may be an earlier one's that an open tab still wants.
   * @param {string} path
   */
  covers(path) {
    return this.#files.has(path) || HASHED_NAME.test(path);
  }

  /**
   * Return the cached file if its hash matches. Otherwise fetch it, and cache it if that matches.
   * @param {string} path
   * @param {Request} request
   * @param {any} event
   */
  answer(path, request, event) {
    return this.#strategy(path).handle({ request, event });
  }

  /**
   * Cache a file, unless it is cached already.
   * @param {string} path
   * @param {RequestCache[]} modes The ways to use the HTTP cache, tried in turn.
   * @param {any} event
   * @returns {Promise<boolean>} Whether it is cached now.
   */
  async keep(path, modes, event) {
    const kept = await caches.open(this.#cacheName);
    const isKept = async () => (await kept.keys(this.#key(path), { ignoreVary: true })).length > 0;
    for (const cache of modes) {
      if (await isKept()) return true;
      const request = new Request(this.#scope + path, { cache, mode: "same-origin" });
      await Promise.allSettled(this.#strategy(path).handleAll({ request, event }));
    }
    return isKept();
  }

  /** Whether every file is kept and matches its hash. Those that do not match are deleted. */
  async verify() {
    const kept = await caches.open(this.#cacheName);
    const checks = [...this.#files].map(async ([path, integrity]) => {
      const response = await kept.match(this.#key(path), { ignoreVary: true });
      if (!response) return false;
      const isIntact = await hasHash(response, integrity);
      if (!isIntact) await kept.delete(this.#key(path), { ignoreVary: true });
      return isIntact;
    });
    return (await Promise.all(checks)).every(Boolean);
  }

  /** Delete the files of other releases. */
  async prune() {
    const kept = await caches.open(this.#cacheName);
    const wanted = new Set([...this.#files.keys()].map((path) => this.#key(path)));
    const others = (await kept.keys()).filter(({ url }) => !wanted.has(url));
    await Promise.all(others.map((key) => kept.delete(key)));
  }

  /** @param {string} path */
  #key(path) {
    if (HASHED_NAME.test(path)) return this.#scope + path;
    return `${this.#scope}${path}?${encodeURIComponent(this.#files.get(path) ?? "")}`;
  }

  /** @param {string} path */
  #strategy(path) {
    const integrity = this.#files.get(path);
    const isIntact = async (/** @type {Response} */ response) =>
      response.ok && (await hasHash(response, integrity));

    /** @type {import("workbox-core").WorkboxPlugin} */
    const checking = {
      cacheKeyWillBeUsed: async () => this.#key(path),
      cachedResponseWillBeUsed: async ({ cachedResponse, event }) => {
        if (!cachedResponse) return null;
        // The hashes of an earlier release are gone; its tab asks for a reload if it finds damage.
        const usable = integrity
          ? await isIntact(cachedResponse)
          : /** @type {any} */ (event).request.cache !== "reload";
        if (usable) return cachedResponse;
        await (await caches.open(this.#cacheName)).delete(this.#key(path));
        return null;
      },
      cacheWillUpdate: async ({ response }) => {
        if (!integrity || !(await isIntact(response))) return null;
        // Some hosts redirect index.html, and a redirected response may not answer a navigation.
        return response.redirected ? copyResponse(response) : response;
      },
    };
    return new CacheFirst({
      cacheName: this.#cacheName,
      matchOptions: { ignoreVary: true },
      plugins: [checking],
    });
  }
}
