/** f along the curve of an equality, with a table of its minima and maxima. */

import { computed } from "@preact/signals";
import { inks } from "../lib/appearance.js";
import { disc, drawLine, pairs, rimmedText, setFont, writeNumber } from "../lib/drawing.js";
import { PRIORITY, query } from "../python/ask.js";
import { expiring } from "../state/expiring.js";
import { step } from "../state/playback.js";
import { landscapeInfo, sceneIsKnown, startOf } from "../state/scene.js";
import { layer, shownRunners, viewport } from "../state/views.js";
import { FactTable } from "../widgets/basics.jsx";
import { Canvas } from "../widgets/canvas.jsx";
import { windowArguments } from "./map/frame.js";
import { badgeOf } from "./map/moment.js";
import { clipTo, drawAxes, drawGrid, plotIn } from "./plot.js";
import { PICTURE_HEIGHT } from "./slide.js";

/** @import { Along } from "../types.js" */

const SLIDE_WIDTH = 560;
/** A ball this near, in half-widths of the map, is on the curve. */
const ON_THE_CURVE = 0.01;

const pictureArgs = () => ({
  landscape: landscapeInfo.value.spec,
  ...windowArguments(viewport.value),
});
const answer = expiring(
  query(
    "along.picture",
    () => (layer.value === "along" && sceneIsKnown.value ? pictureArgs() : null),
    {
      priority: PRIORITY.picture,
      subject: ({ landscape }) => [landscape.kind],
    },
  ),
);
const shown = computed(() => answer.value.value);

/**
 * The balls that are on the curve at the timeline's step, each with the index of its nearest place.
 * @param {number[][]} places
 */
function ballsOn(places) {
  return shownRunners.value.flatMap(({ ball, run }) => {
    const k = Math.min(step.value, run?.steps ?? 0);
    const [x, y] = run ? run.path.slice(2 * k, 2 * k + 2) : startOf(ball);
    const distances = places.map((at) => Math.hypot(at[0] - x, at[1] - y));
    const least = Math.min(
      ON_THE_CURVE * viewport.value.halfWidth,
      ...distances.filter(Number.isFinite),
    );
    const index = distances.indexOf(least);
    return index < 0 ? [] : [{ index, ...badgeOf(ball) }];
  });
}

/** @type {(context: CanvasRenderingContext2D, along: Along, width: number, height: number) => void} */
function draw(context, { line, places, extent, extrema }, width, height) {
  const { ink, card } = inks.value;
  const [, length, bottom, top] = extent;
  const box = { right: width - 14, top: 14, bottom: height - 44 };
  const axes = { x: { label: "length along the curve" }, y: { label: "f", spacing: 40 } };
  const plot = plotIn(box, [-0.03 * length, 1.03 * length, bottom, top], axes);
  const pixelOf = (/** @type {readonly number[]} */ [s, f]) => [plot.x(s), plot.y(f)];
  const pixels = pairs(line).map(pixelOf);
  drawGrid(context, plot, inks.value);
  drawAxes(context, plot, inks.value);
  clipTo(context, plot);
  drawLine(context, pixels, ink, 2.2);
  context.restore();
  setFont(context, "700 14px");
  context.lineWidth = 2;
  for (const { at, isTop, words } of extrema) {
    const [x, y] = pixelOf(at);
    disc(context, x, y, 4.5, card, ink);
    rimmedText(context, words[0], x, y + (isTop ? -17 : 19), ink, card);
  }

  for (const { index, color, label } of ballsOn(pairs(places))) {
    const [x, y] = pixels[index];
    disc(context, x, y, 8, color, card);
    writeNumber(context, label, x, y, card, 11);
  }
}

export const legend = () => shown.value?.caption ?? "";

export function Picture() {
  const rows = shown.value?.extrema.map(({ words: [letter, kind, ...numbers] }) => [
    `${letter}\u00a0${kind.replace(/imum$/, "")}`,
    ...numbers,
  ]);
  return (
    <>
      <div class="along-plot">
        <Canvas
          label="f against the length along the constraint’s curve"
          draw={(context, { width, height }) =>
            shown.value && draw(context, shown.value, width, height)
          }
        />
      </div>
      {rows?.length ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: A long table scrolls.
        <div class="along-table" tabIndex={0}>
          <FactTable
            headings={["", `(${landscapeInfo.value.names.join(", ")})`, "f", "λ"]}
            rows={rows}
          />
        </div>
      ) : null}
      {!rows && (
        <p class="picture-message">{answer.value.error?.message ?? "Tracing the curve…"}</p>
      )}
    </>
  );
}

/** @type {import("./slide.js").AsFigure} */
export async function asFigure(ask) {
  const along = await ask("along.picture", pictureArgs());
  const notes = along.extrema.map(
    ({ words: [letter, kind, at, f, λ] }) =>
      `${letter}: ${kind} at ${at}, f\u00a0=\u00a0${f}, λ\u00a0=\u00a0${λ}`,
  );
  return {
    name: "along-the-curve",
    width: SLIDE_WIDTH,
    draw: (context) => draw(context, along, SLIDE_WIDTH, PICTURE_HEIGHT),
    notes: [...notes, along.caption],
    moment: true,
  };
}
