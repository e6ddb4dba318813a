/** The lower chart: each direction's rate, measured and by theory. Its axis is the colors' key. */

import { disc, pairs, trace } from "../../lib/drawing.js";
import { clamp, figure } from "../../lib/numbers.js";
import { drawAxes, drawGrid, plotIn } from "../plot.js";
import { strokeTheory, write } from "./layout.js";

/** @import { Layout } from "./layout.js" */

const MOST_NINES = 4;
const LABEL_HEIGHT = 13;
const KEY_STEPS = 48;

/** The axis gives 0, 0.9, 0.99 and so on equal room. */
const nines = (/** @type {number} */ rate) => -Math.log10(1 - rate);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 */
function drawKey(context, layout) {
  const { modes, left, right, share, tint, rateChart } = layout;
  const [top, width] = [rateChart.bottom + 6, (right - left) / KEY_STEPS];
  for (let i = 0; i < KEY_STEPS; i += 1) {
    context.fillStyle = tint((i + 0.5) / KEY_STEPS);
    context.fillRect(left + i * width, top, Math.min(width + 1, right - left - i * width), 5);
  }
  const [softest, stiffest] = [modes.curvatures[0], modes.curvatures[modes.curvatures.length - 1]];
  write(context, layout, figure(softest), [left, top + 15], "left");
  write(context, layout, figure(stiffest), [right, top + 15], "right");
  let taken = left;
  for (let power = Math.ceil(Math.log10(softest)); 10 ** power < stiffest; power += 1) {
    const x = left + (right - left) * share(10 ** power);
    if (x < taken + 56 || x > right - 60) continue;
    write(context, layout, figure(10 ** power), [x, top + 15], "center");
    taken = x;
  }
  write(context, layout, "soft", [left, top + 29], "left");
  const title = right - left > 240 ? "curvature λ of the direction" : "curvature λ";
  write(context, layout, title, [(left + right) / 2, top + 29], "center");
  write(context, layout, "stiff", [right, top + 29], "right");
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 * @param {number} y
 */
function drawLegend(context, layout, y) {
  const { right, modes, tint } = layout;
  write(context, layout, "measured", [right, y], "right");
  const dot = right - context.measureText("measured").width - 8;
  disc(context, dot, y, 3, tint(0.5));
  if (!modes.rates) return;
  write(context, layout, "theory", [dot - 14, y], "right");
  const end = dot - 19 - context.measureText("theory").width;
  trace(context, pairs([end - 20, y, end, y]));
  strokeTheory(context, layout);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 * @param {number} row
 */
export function drawRates(context, layout, row) {
  drawKey(context, layout);
  if (!layout.hasRates) return;
  const { modes, colors, bold, left, right, share, rateChart } = layout;
  const { curvatures, measured, rates } = modes;
  const n = curvatures.length;
  const shrinking = (rates ?? measured.subarray(-n)).filter((rate) => rate < 1);
  const needed = Math.max(
    nines(Math.max(0, ...shrinking)),
    Math.log10(curvatures[n - 1] / curvatures[0]),
  );
  const most = clamp(Math.ceil(needed - 1e-9), 1, MOST_NINES);
  const ceiling = most / (1 - LABEL_HEIGHT / (rateChart.bottom - rateChart.top));
  const ticks = Array.from({ length: most + 1 }, (_, value) => ({
    value,
    text: value ? `${value === MOST_NINES ? "≥" : "0"}.${"9".repeat(value)}` : "0",
  }));
  const plot = plotIn({ left, right, ...rateChart }, [0, 1, 0, ceiling], {
    x: { ticks: [] },
    y: { ticks: [...ticks, { value: ceiling, text: "≥ 1" }] },
  });
  const x = (/** @type {number} */ i) => plot.x(share(curvatures[i]));
  const y = (/** @type {number} */ rate) =>
    plot.y(rate < 1 ? Math.min(nines(rate), most) : ceiling);

  write(context, layout, "Factor per step", [14, rateChart.top - 17], "left", true);
  drawLegend(context, layout, rateChart.top - 17);
  drawGrid(context, plot, layout.inks);
  drawAxes(context, plot, layout.inks);

  for (const [i, rate] of measured.subarray(row * n, (row + 1) * n).entries()) {
    if (Number.isNaN(rate)) continue;
    const radius = bold.includes(i) ? 4.5 : clamp((0.6 * (right - left)) / n, 1.8, 3.2);
    disc(context, x(i), y(rate), radius, colors[i]);
  }
  if (!rates) return;
  const curve = Array.from(rates, (rate, i) => [x(i), y(rate)]);
  trace(context, curve);
  strokeTheory(context, layout);
}
