/** @type {Record<string, [right: number, up: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

/**
 * Return whether a modifier is held, which leaves the key to the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut({ altKey, ctrlKey, metaKey }) {
  return altKey || ctrlKey || metaKey;
}

/**
 * Give the arrow keys to an element while it has the focus.
 * @param {HTMLElement} element
 * @param {(direction: [right: number, up: number], withShift: boolean) => void} move
 */
export function onArrows(element, move) {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(ARROWS, event.key) || isShortcut(event)) return;
    event.preventDefault();
    move(ARROWS[event.key], event.shiftKey);
  });
}

/**
 * Zoom on Ctrl+wheel, which is also how a touchpad reports a pinch. A plain wheel scrolls the page.
 * @param {HTMLElement} element
 * @param {(event: WheelEvent) => void} zoom
 */
export function onZoomWheel(element, zoom) {
  const listener = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event);
  };
  element.addEventListener("wheel", listener, { passive: false });
}
