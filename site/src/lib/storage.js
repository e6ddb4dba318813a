/** JSON in the browser's storage, which may be denied, full or damaged. */

/** @typedef {"localStorage" | "sessionStorage"} Area By name, since even reading these globals can throw. */

/**
 * Return a stored value, or undefined if there is none or `convert` throws on it.
 * @template T
 * @param {Area} area
 * @param {string} key
 * @param {(stored: any) => T} convert
 */
export function readStored(area, key, convert) {
  try {
    return convert(JSON.parse(window[area].getItem(key) ?? ""));
  } catch {
    return undefined;
  }
}

/** @type {(area: Area, key: string, value: unknown) => boolean} Whether the browser stored it. */
export function writeStored(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
