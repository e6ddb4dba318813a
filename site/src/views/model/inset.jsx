/** The model's picture, small and without axes, in a corner of the map. */

import { effect } from "@preact/signals";
import { inks } from "../../lib/appearance.js";
import { blank, sizeOf } from "../../lib/canvas.js";
import { setFont } from "../../lib/drawing.js";
import { useDrawn } from "../../lib/hooks.js";
import { stable } from "../../lib/reactive.js";
import { landscapeInfo, startOf } from "../../state/scene.js";
import { hasInset, shownRunners, viewport } from "../../state/views.js";
import { bareFrame } from "./frame.js";
import { model, stillModel } from "./model.jsx";
import { drawWithin } from "./picture.js";

/** @import { ModelPicture } from "../../types.js" */

const SAVED = { width: 150, height: 100, padding: 7, caption: 17 };
const CORNERS = [
  [false, false],
  [true, false],
  [false, true],
  [true, true],
];

/** The corner that the paths and the minimum leave most free: whether it is east, and north. */
const freeCorner = stable(() => {
  if (!hasInset.value) return CORNERS[0];
  const { center, halfWidth } = viewport.value;
  const paths = shownRunners.value.map(({ ball, run }) => run?.path ?? startOf(ball));
  const crowds = CORNERS.map(() => 0);
  for (const path of [...paths, ...landscapeInfo.value.minima.map(({ at }) => at)]) {
    for (let i = 0; i < path.length; i += 2) {
      const [right, up] = center.map((middle, axis) => (path[i + axis] - middle) / halfWidth);
      const isInCorner = Math.abs(right) > 0.1 && Math.abs(up) > 0.2;
      if (isInCorner) crowds[Number(right > 0) + 2 * Number(up > 0)] += 1;
    }
  }
  return CORNERS[crowds.indexOf(Math.min(...crowds))];
});

/** @param {ModelPicture} shown */
function caption({ equation, axes }) {
  return equation || `${axes[1]} against ${axes[0]}`;
}

export function Inset() {
  const [east, north] = freeCorner.value;
  const canvas = useDrawn((/** @type {HTMLCanvasElement} */ element) => {
    const size = sizeOf(element);
    effect(() => {
      const [context, shown] = [blank(element, size.value), model.value];
      if (shown) drawWithin(context, bareFrame(shown, size.value), shown, inks.value);
    });
  });
  return (
    <figure
      id="fit"
      class={`fit ${east ? "east" : ""} ${north ? "north" : ""}`}
      data-kind={model.value?.kind}
    >
      <canvas id="fit-plot" ref={canvas} role="img" aria-label="The data, and each ball’s model" />
      <figcaption id="fit-line">{model.value && caption(model.value)}</figcaption>
    </figure>
  );
}

/**
 * @param {number} side Of a map that is being saved.
 * @param {import("../slide.js").Ask} ask
 * @returns {Promise<(context: CanvasRenderingContext2D) => void>} Draws the inset on it.
 */
export async function savedInset(side, ask) {
  const [east, north] = freeCorner.value;
  const shown = await stillModel(ask);
  const { width, height, padding, caption: below } = SAVED;
  return (context) => {
    const { card, ink } = inks.value;
    context.save();
    context.translate(east ? side - width - 20 : 48, north ? 36 : side - height - 56);
    context.fillStyle = card;
    context.fillRect(-padding, -padding, width + 2 * padding, height + below + 2 * padding);
    setFont(context, "12px", "center", "alphabetic");
    context.fillStyle = ink;
    context.fillText(caption(shown), width / 2, height + below, width);
    drawWithin(context, bareFrame(shown, SAVED), shown, inks.value);
    context.restore();
  };
}
