/** The lines of each quantity that the chart can plot, and what theory says of it. */

import { computed, effect, signal } from "@preact/signals";
import { ballColor, inks } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { figure, whole } from "../../lib/numbers.js";
import { python } from "../../python/ask.js";
import { aboutSelectedBall, runners, selectedRunner } from "../../state/runs.js";
import { landscapeInfo, nameOf, scene, selectedBall } from "../../state/scene.js";
import { chartMeasure, logSteps, shownRunners, unit } from "../../state/views.js";
import { hasBegun } from "./step-chart.jsx";

/**
 * @import { Chart, Line } from "./chart-scales.js"
 * @typedef {"height" | "distance" | "slope"} Measure
 *
 * @typedef {object} Part One chart of the card.
 * @property {import("@preact/signals").ReadonlySignal<Chart>} chart
 * @property {() => string} caption
 * @property {(step: number) => string} story
 */

const LABELS = {
  height: "loss above the minimum",
  distance: "distance to the minimum",
  slope: "gradient norm ‖g‖",
};
/** Counts differ widely when the longest run is this many times the shortest. */
const WIDELY = 10;
/** Edits that follow one another within this time are a drag. */
const DRAG_MS = 200;

export const offered = computed(() => ({
  height: "Loss",
  ...(landscapeInfo.value.minima.length > 0 && { distance: "Distance" }),
  slope: "Gradient",
  ...(landscapeInfo.value.isQuadratic
    ? { offsets: landscapeInfo.value.names.length === 2 ? "Across, along" : "Offset" }
    : { curvature: "Curvature" }),
}));
export const chosen = computed(() =>
  Object.hasOwn(offered.value, chartMeasure.value) ? chartMeasure.value : "height",
);
/** With no minimum to measure from, or beside the held-out loss, the loss itself is charted. */
const isLossItself = computed(
  () =>
    chosen.value === "height" &&
    (!landscapeInfo.value.hasMinimum || runners.value.some(({ run }) => run?.heldOut)),
);
export const isRace = computed(() => Object.hasOwn(LABELS, chosen.value));

export const stepsAreLog = computed(() => {
  if (logSteps.value !== null) return logSteps.value;
  const counts = shownRunners.value.flatMap(({ run }) => {
    return (unit.value === "step" ? run?.steps : run?.cost[run.steps]) || [];
  });
  return isRace.value && Math.max(...counts) >= WIDELY * Math.min(...counts);
});

/**
 * Lay lines along the axis that the visitor chose. One that names no ball is the selected ball's.
 * @param {Line[]} lines
 */
function counted(lines) {
  const costed = lines.flatMap((line) => {
    if (unit.value === "step") return line;
    const runner = runners.value.find(({ ball }) => ball.number === line.ball);
    const cost = (runner ?? selectedRunner.value).run?.cost;
    // A recorded path does not show what it cost.
    return cost && !Number.isNaN(cost[0])
      ? { ...line, cost, values: line.values.slice(0, cost.length) }
      : [];
  });
  return { lines: costed, unit: unit.value, logSteps: stepsAreLog.value };
}

/** While a slider is dragged, Python has better things to do than theory's line. */
function dragging() {
  const isDragging = signal(false);
  let lastEdit = -Infinity;
  effect(() => {
    scene.value;
    isDragging.value = performance.now() - lastEdit < DRAG_MS;
    lastEdit = performance.now();
    const timer = setTimeout(() => {
      isDragging.value = false;
    }, DRAG_MS);
    return () => clearTimeout(timer);
  });
  return isDragging;
}

/**
 * @param {Line["values"]} values
 * @param {number} step
 */
function course(values, step) {
  let last = Math.min(step, values.length - 1);
  while (last > 0 && Number.isNaN(values[last])) last -= 1;
  return `goes from ${figure(values[0])} to ${figure(values[last])} by step ${whole(last)}`;
}

/** @param {Line[]} lines Losses within a factor of three would be flat lines on a log axis. */
function suitsLog(lines) {
  let [least, most] = [Infinity, 0];
  for (const { values } of lines) {
    for (const value of values) {
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  return least >= 0 && most > 3 * least;
}

/** @returns {Part[]} */
export function raceCharts() {
  const isDragging = dragging();
  const answer = aboutSelectedBall(
    "theory.compare",
    () => (python.hasRested.value || hasBegun.value) && !isDragging.value && {},
  );
  const measure = () => /** @type {Measure} */ (isRace.value ? chosen.value : "height");
  /** @param {import("../../types.js").Run} run */
  const valuesOf = (run) =>
    isLossItself.value ? run.loss.map((loss) => landscapeInfo.value.sign * loss) : run[measure()];
  /** What theory expects of the selected ball: a line, or under noise the floor that it nears. */
  const theory = computed(() => {
    const known = answer.value.value;
    const { ball, run } = selectedRunner.value;
    if (isLossItself.value) return null;
    if (measure() === "height" && known?.floor && run) {
      const values = new Float64Array(run.height.length).fill(known.floor);
      return { what: "predicted mean loss", line: { values, color: inks.value.ink, dashed: true } };
    }
    const values = known?.lines?.[measure()];
    const color = ballColor(ball.number);
    return values && { what: "theory", line: { values, color, dashed: true, broad: true } };
  });
  const chart = computed(() => {
    const lines = shownRunners.value.flatMap(({ ball: { number }, run }) => {
      const ball = runners.value.length > 1 ? number : undefined;
      const recedes = number !== selectedBall.value.number;
      if (!run) return [];
      const line = { values: valuesOf(run), color: ballColor(number), ball, recedes };
      const heldOut = isLossItself.value && !recedes && run.heldOut;
      return heldOut ? [line, { values: heldOut, color: inks.value.ink, dashed: true }] : [line];
    });
    const ownLabel = landscapeInfo.value.sign > 0 ? "loss" : "f";
    return {
      label: isLossItself.value ? ownLabel : LABELS[measure()],
      ...counted(theory.value && lines.length ? [...lines, theory.value.line] : lines),
      log: !isLossItself.value || suitsLog(lines),
    };
  });
  const caption = () => {
    const whose = runners.value.length > 1 ? `ball ${selectedBall.value.number}` : "this ball";
    const where = answer.value.value?.scope === "local" ? ", near the minimum" : "";
    if (isLossItself.value && selectedRunner.value.run?.heldOut) {
      return `Solid: the training loss. Dashed: the held-out loss of ${whose}.`;
    }
    if (theory.value) return `Dashed: ${theory.value.what} for ${whose}${where}.`;
    return unit.value === "step" ? "" : catalog.costRule;
  };
  const story = (/** @type {number} */ step) =>
    shownRunners.value
      .flatMap(({ ball, run }) => (run ? `${nameOf(ball, 0)} ${course(valuesOf(run), step)}` : []))
      .join(". ");
  return [{ chart, caption, story }];
}

/** @returns {Part[]} */
export function offsetCharts() {
  const answer = aboutSelectedBall("closeup.offsets", () => ({}));
  return landscapeInfo.value.names.slice(0, 2).map((_, index) => {
    /** @type {() => { caption: string, offset: Float64Array, envelope: Float64Array | null } | undefined} */
    const direction = () => answer.value.value?.directions[index];
    const chart = computed(() => {
      const { offset, envelope } = direction() ?? {};
      const bounds = envelope ? [envelope, envelope.map((value) => -value)] : [];
      /** @type {Line[]} */
      const lines = bounds.map((values) => ({ values, color: inks.value.muted, dashed: true }));
      const color = ballColor(selectedBall.value.number);
      if (offset) lines.push({ values: offset, color, dotted: true });
      return { label: "offset", ...counted(lines) };
    });
    const caption = () => direction()?.caption.replace("× ", "×\u00a0") ?? "";
    return { chart, caption, story: (step) => `It ${course(direction()?.offset ?? [], step)}` };
  });
}

/** @returns {Part[]} */
export function curvatureChart() {
  const answer = aboutSelectedBall("theory.sharpness", () => ({}));
  const chart = computed(() => {
    const { curvature, limit } = answer.value.value ?? {};
    /** @type {Line[]} */
    const lines = curvature
      ? [{ values: curvature, color: ballColor(selectedBall.value.number) }]
      : [];
    if (limit) lines.push({ values: limit, color: inks.value.ink, dashed: true });
    return { label: "greatest curvature", ...counted(lines) };
  });
  const caption = () =>
    answer.value.value?.limit ? `Dashed: the stability limit, ${answer.value.value.label}` : "";
  return [
    { chart, caption, story: (step) => `It ${course(answer.value.value?.curvature ?? [], step)}` },
  ];
}
