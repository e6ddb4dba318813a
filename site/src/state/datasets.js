/** Tables too large for a link. The scene names one by a fingerprint, and IndexedDB stores it. */

import { python } from "../python/ask.js";

/** Tables of earlier visits go, oldest first, once the store holds more points than this. */
const MOST_STORED_POINTS = 2_000_000;

/** Where local storage has the visitor's own deck. */
export const DRAFT_DECK = "thalweg:deck";

/**
 * Return a key that identifies a landscape's table, whatever its scaling.
 * @param {import("../types.js").LandscapeSpec} spec
 */
export function tableKey({ x, y, data, columns }) {
  return JSON.stringify([x, y, data, columns]);
}

/**
 * @template T
 * @param {(library: typeof import("idb-keyval"), store: import("idb-keyval").UseStore) => Promise<T>} use
 * @returns {Promise<T | undefined>} Undefined where storage is denied or full.
 */
export async function withStorage(use, database = "thalweg") {
  try {
    const library = await import("idb-keyval");
    return await use(library, library.createStore(database, "datasets"));
  } catch {
    return undefined;
  }
}

/**
 * The fingerprints to drop from the store. Undo can reach any table of this visit, so those stay,
 * as do those of the visitor's deck.
 * @param {string[]} keys Oldest first. Each begins with its number of points.
 */
function surplus(keys) {
  const deck = localStorage.getItem(DRAFT_DECK) ?? "";
  let points = 0;
  return [...keys].reverse().filter((key) => {
    points += Number.parseInt(key, 10);
    return points > MOST_STORED_POINTS && !python.datasets.has(key) && !deck.includes(key);
  });
}

/**
 * @param {string} key
 * @param {string} packed
 * @returns {Promise<boolean>} Whether the points will survive a reload.
 */
export async function storeDataset(key, packed) {
  python.datasets.set(key, packed);
  const stored = await withStorage(async ({ get, setMany, delMany }, store) => {
    /** @type {string[]} */
    const earlier = (await get("recent", store)) ?? [];
    const keys = [...earlier.filter((other) => other !== key), key];
    const dropped = surplus(keys);
    await delMany(dropped, store);
    await setMany(
      [
        [key, packed],
        ["recent", keys.filter((other) => !dropped.includes(other))],
      ],
      store,
    );
    return true;
  });
  return stored ?? false;
}

/**
 * Have the points ready for any request that names them.
 * @param {string} key
 * @returns {Promise<boolean>} Whether this browser has them.
 */
export async function supplyDataset(key) {
  const packed =
    python.datasets.get(key) ?? (await withStorage(({ get }, store) => get(key, store)));
  if (typeof packed !== "string") return false;
  python.datasets.set(key, packed);
  python.supply(key);
  return true;
}
