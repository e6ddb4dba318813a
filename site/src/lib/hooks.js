/** Hooks that end effects and queries when their component is unmounted. */

import { createModel, signal, useModel } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Run `make` once and return its result. The effects and queries that it starts end on unmount.
 * @template T
 * @param {() => T} make
 * @returns {T}
 */
export function useOwned(make) {
  // A model wraps its functions as actions. Holding the result in a signal avoids that.
  return useModel(createModel(() => ({ made: signal(make()) }))).made.peek();
}

/**
 * Return a ref for an element that other code draws on, such as a canvas or an editor.
 * The effects that `draw` starts end on unmount.
 * @template {Element} T
 * @param {(element: T) => void} draw
 */
export function useDrawn(draw) {
  const ref = useRef(/** @type {T | null} */ (null));
  useLayoutEffect(() => {
    const Drawing = createModel(() => {
      draw(/** @type {T} */ (ref.current));
      return {};
    });
    return new Drawing()[Symbol.dispose];
  }, []);
  return ref;
}
