/** Hooks that tie effects and queries to a component's life. */

import { createModel, signal, useModel } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Run `make` once, and end the effects and queries that it started when the component goes.
 * @template T
 * @param {() => T} make
 * @returns {T}
 */
export function useOwned(make) {
  // In a signal, the result is spared the model's wrapping of functions.
  return useModel(createModel(() => ({ made: signal(make()) }))).made.peek();
}

/**
 * Return a ref for an element that other code draws on, such as a canvas or an editor.
 * The effects that `draw` starts end when the component goes.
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
