/** Where the two charts lie in the square, and the color of each direction. */

import { setFont, stroke } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";
import { plotIn, powerTicks, wholeTicks } from "../plot.js";

/**
 * @import { Modes } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 *
 * @typedef {ReturnType<typeof layoutOf>} Layout
 */

/** From the least curvature to the greatest. Blue against orange survives color blindness. */
const RAMPS = {
  light: ["1456b8", "6a4fc4", "b8449c", "e0574e", "ee9a1c"],
  dark: ["58a6ff", "a08cff", "ea7fcf", "ff8c7a", "ffd166"],
};
const MOST_BOLD = 5;
/** A smaller square, as above a phone’s lesson, holds only the errors and the colors’ key. */
const LEAST_SIDE_FOR_RATES = 270;

/**
 * @param {string[]} ramp
 * @param {number} share
 */
function colorAt(ramp, share) {
  const place = clamp(share, 0, 0.9999) * (ramp.length - 1);
  const [from, to] = ramp.slice(Math.floor(place));
  const channels = [0, 2, 4].map((at) => {
    const [a, b] = [from, to].map((hex) => Number.parseInt(hex.slice(at, at + 2), 16));
    return Math.round(a + (b - a) * (place % 1));
  });
  return `rgb(${channels.join(",")})`;
}

/**
 * @param {Modes} modes
 * @param {number} side
 * @param {Inks} inks
 */
export function layoutOf(modes, side, inks) {
  const { curvatures, steps } = modes;
  const n = curvatures.length;
  const [left, right] = [side < 420 ? 53 : 56, side - (side < 420 ? 16 : 22)];
  const [softest, stiffest] = [curvatures[0], curvatures[n - 1]].map(Math.log10);
  /** How far a curvature is from the softest to the stiffest, from 0 to 1. */
  const share = (/** @type {number} */ curvature) =>
    stiffest - softest > 1e-9 ? (Math.log10(curvature) - softest) / (stiffest - softest) : 0.5;
  const tint = (/** @type {number} */ at) => colorAt(RAMPS[inks.theme], at);
  const count = Math.min(n, MOST_BOLD);
  const lastStep = Math.max(1, steps[steps.length - 1]);
  const hasRates = side >= LEAST_SIDE_FOR_RATES;
  const divide = hasRates ? Math.round(0.64 * side - 36) : side - 64;
  return {
    modes,
    inks,
    left,
    right,
    share,
    tint,
    hasRates,
    errorChart: plotIn({ left, right, top: 48, bottom: divide }, [0, lastStep, ...modes.limits], {
      x: { ticks: wholeTicks },
      y: { ticks: powerTicks, spacing: 36 },
    }),
    rateChart: { top: divide + (side < 420 ? 50 : 62), bottom: side - 47 },
    colors: Array.from(curvatures, (curvature) => tint(share(curvature))),
    /** The few directions that stand out, each with theory's line. */
    bold: Array.from({ length: count }, (_, i) => Math.round((i * (n - 1)) / (count - 1))),
  };
}

/**
 * The tables' last row that the timeline has reached.
 * @param {Modes} modes
 * @param {number} step
 */
export function rowAt({ steps }, step) {
  return Math.max(
    0,
    steps.findLastIndex((kept) => kept <= step),
  );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 * @param {string} text
 * @param {[number, number]} at
 * @param {CanvasTextAlign} textAlign
 */
export function write(context, { inks }, text, [x, y], textAlign, isTitle = false) {
  setFont(context, isTitle ? "600 13px" : "11px", textAlign);
  context.fillStyle = isTitle ? inks.ink : inks.muted;
  context.fillText(text, x, y);
}

/**
 * Stroke the current path dashed, as every prediction of theory is.
 * @param {CanvasRenderingContext2D} context
 * @param {Layout} layout
 */
export function strokeTheory(context, { inks }) {
  context.lineCap = "butt";
  stroke(context, inks.ink, 1.1, [4, 4]);
}
