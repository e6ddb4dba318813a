/** The stage's picture as a figure to save: the same layers as on the page, drawn on one canvas. */

import { inks, theme } from "../lib/appearance.js";
import { bitmap } from "../lib/canvas.js";
import { answerTo } from "../python/ask.js";
import { mapped, slice, sliceLegend } from "../state/plane.js";
import { hasInset, layer, viewport } from "../state/views.js";
import { geometryNote } from "../views/geometry/geometry.js";
import { PICTURES } from "../views/layers.jsx";
import { drawBackground } from "../views/map/background.js";
import { basins } from "../views/map/basins.js";
import { cloudIsOn, cloudLegend, drawCloud } from "../views/map/cloud.js";
import { frameOf, windowArguments } from "../views/map/frame.js";
import { drawMoment, trails } from "../views/map/moment.js";
import { regionLegend } from "../views/map/region.js";
import { drawRecent, drawTrails } from "../views/map/strokes.js";
import { drawTrail } from "../views/map/trails.js";
import { PICTURE_HEIGHT, SLIDE } from "../views/slide.js";

/** @import { Figure } from "../views/slide.js" */

const SIDE = PICTURE_HEIGHT;

/** @returns {Promise<Figure>} */
export async function mapFigure(ask = answerTo) {
  const [window, shown] = [viewport.value, mapped.value];
  if (!shown) throw new Error("The picture is not ready yet. Try again in a moment.");
  const rendered = await ask("landscape.picture", {
    landscape: shown.spec,
    plane: slice.value?.plane,
    ...windowArguments(window),
    size: SIDE * SLIDE.density,
    theme: theme.value,
  });
  const drawInset =
    hasInset.value && (await (await import("../views/model/inset.jsx")).savedInset(SIDE, ask));
  const frame = frameOf(window, SIDE);
  /** @param {CanvasRenderingContext2D} context */
  const draw = (context) => {
    const relief = basins.value?.picture ? null : bitmap(rendered.pixels);
    drawBackground(context, frame, shown, { ...rendered, relief, window }, inks.value);
    if (drawInset) drawInset(context);
    drawTrails(context, frame, trails(), drawTrail, cloudIsOn.value ? 0.2 : 1);
    if (!cloudIsOn.value) drawRecent(context, frame, trails());
    drawCloud(context, frame, inks.value);
    drawMoment(context, frame, inks.value);
  };
  const colors = basins.value?.legend ?? "Color shows the height of f, on a log scale.";
  return {
    name: slice.value ? "slice" : "map",
    width: SIDE,
    draw,
    notes: [colors, cloudLegend(), sliceLegend(), regionLegend(rendered.region), geometryNote()],
    moment: true,
  };
}

/** @returns {Promise<Figure>} The picture that is showing. */
export async function shownFigure(ask = answerTo) {
  const own = await PICTURES[layer.value].load?.();
  if (own?.asFigure) return own.asFigure(ask);
  if (layer.value !== "surface") return mapFigure(ask);
  const { surfaceSnapshot } = await import("../views/surface/surface.jsx");
  const snapshot = surfaceSnapshot(SIDE * SLIDE.density);
  if (!snapshot) return mapFigure(ask);
  const draw = (/** @type {CanvasRenderingContext2D} */ context) =>
    context.drawImage(snapshot, 0, 0, SIDE, SIDE);
  return { name: "surface", width: SIDE, draw, moment: true };
}
