/** The sliders that shape a landscape. */

import { signal } from "@preact/signals";
import { reshape } from "../state/landscape.js";

/**
 * Bind a slider to a parameter of the landscape. Python rebuilds the landscape for each value,
 * more slowly than a drag changes it.
 * @param {() => any} inScene
 * @param {(latest: any) => object} changes
 * @param {Parameters<typeof reshape>[1]} [enter]
 */
export function shapeBinding(inScene, changes, enter) {
  // Python is given only the latest value.
  let latest = { value: /** @type {unknown} */ (null) };
  // Shown until Python has caught up, so that each tap on − or + builds on the one before.
  const chosen = signal(/** @type {unknown} */ (null));
  /** @param {unknown} value */
  const propose = async (value) => {
    const own = { value };
    latest = own;
    const refusal = await reshape(() => changes(latest.value), enter);
    if (latest === own) chosen.value = null;
    return refusal?.message ?? "";
  };
  /** @param {unknown} value */
  const set = (value) => {
    chosen.value = value;
    return propose(value);
  };
  return { value: () => chosen.value ?? inScene(), set, propose };
}
