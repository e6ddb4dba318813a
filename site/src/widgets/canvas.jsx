import { effect } from "@preact/signals";
import { blank, canvasSize } from "../lib/canvas.js";
import { useDrawn } from "../lib/hooks.js";

/**
 * A canvas that is drawn again when its size changes, or a signal that `draw` reads.
 * Its size comes from CSS, and it keeps the first `draw` that it is given.
 * @param {object} props
 * @param {(context: CanvasRenderingContext2D, size: import("../lib/canvas.js").Size) => unknown} props.draw
 * @param {string} props.label What a screen reader hears.
 */
export function Canvas({ draw, label }) {
  const ref = useDrawn((/** @type {HTMLCanvasElement} */ canvas) => {
    const size = canvasSize(canvas);
    effect(() => {
      if (size.value.width) draw(blank(canvas, size.value), size.value);
    });
  });
  return <canvas ref={ref} role="img" aria-label={label} />;
}
