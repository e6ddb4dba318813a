/** The lines of each quantity that the chart can plot, and what theory says of it. */

import { computed, effect, signal } from "@preact/signals";
import { ballColor, inks } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { figure, whole } from "../../lib/numbers.js";
import { after, stable } from "../../lib/reactive.js";
import { python } from "../../python/ask.js";
import { allowed } from "../../state/locks.js";
import { aboutSelectedBall, runners, selectedRunner } from "../../state/runs.js";
import { landscapeInfo, nameOf, scene, selectedBall } from "../../state/scene.js";
import { chartMeasure, logSteps, shownRunners, unit } from "../../state/views.js";
import { hasBegun } from "./step-chart.jsx";

/**
 * @import { Chart, Line } from "./chart-scales.js"
 * @import { Run } from "../../types.js"
 *
 * @typedef {object} Part One chart of the card.
 * @property {import("@preact/signals").ReadonlySignal<Chart>} chart
 * @property {() => string} caption
 * @property {(step: number) => string} description
 */

/** Counts differ widely when the longest run is this many times the shortest. */
const WIDELY = 10;
/** Edits that follow one another within this time are a drag. */
const DRAG_MS = 200;

/** The series that any ball has, by name. Python lists them with each run. */
const series = computed(() => {
  // The last wins, so a ball's code cannot relabel a chart that a built-in method is on.
  const all = runners.value
    .toSorted((a, b) => Number(a.ball.code === undefined) - Number(b.ball.code === undefined))
    .flatMap(({ run }) => run?.series ?? []);
  return new Map(all.map((one) => [one.name, one]));
});
/** The menu, as pairs of a name and a title. */
export const offered = stable(() => {
  const { isQuadratic, names } = landscapeInfo.value;
  const titles = new Map([["height", "Loss"]]);
  for (const [name, { title }] of series.value) titles.set(name, title);
  if (isQuadratic) titles.set("offsets", names.length === 2 ? "Across, along" : "Offset");
  else titles.set("curvature", "Curvature");
  return [...titles];
});
export const chosen = computed(() =>
  offered.value.some(([name]) => name === chartMeasure.value) ? chartMeasure.value : "height",
);
/** A race has a line for each ball. The other kinds are about the selected one. */
export const kind = computed(() =>
  ["offsets", "curvature", "weights"].includes(chosen.value) ? chosen.value : "race",
);
export const isRace = computed(() => kind.value === "race");

/** @param {Run | null} run */
const chosenOf = (run) => run?.series.find(({ name }) => name === chosen.value);

/** @param {Run | null | undefined} run The result is its cost up to each step, or null if the unit is steps. */
function spentBy(run) {
  if (!run || unit.value === "step") return null;
  if (unit.value === "evaluation") return run.cost;
  return unit.value === "row" ? run.rows : run.rows?.map((rows) => rows / landscapeInfo.value.rows);
}

export const stepsAreLog = computed(() => {
  if (logSteps.value !== null) return logSteps.value;
  // Weights reach 0 early in a run.
  if (kind.value === "weights") return true;
  const counts = shownRunners.value.flatMap(
    ({ run }) => (spentBy(run)?.at(-1) ?? run?.steps) || [],
  );
  return isRace.value && Math.max(...counts) >= WIDELY * Math.min(...counts);
});

/**
 * Plot lines against the chosen unit, such as evaluations. A line with no ball is the selected one's.
 * @param {Line[]} lines
 */
function againstUnit(lines) {
  const costed = lines.flatMap((line) => {
    if (unit.value === "step") return line;
    const runner = runners.value.find(({ ball }) => ball.number === line.ball);
    const cost = spentBy((runner ?? selectedRunner.value).run);
    // A recorded path does not show what it cost.
    return cost && !Number.isNaN(cost[0])
      ? { ...line, cost, values: line.values.slice(0, cost.length) }
      : [];
  });
  return { lines: costed, unit: unit.value, logSteps: stepsAreLog.value };
}

/** Return a signal that is true during a drag, when theory's line would only delay the runs. */
function dragging() {
  const isDragging = signal(false);
  let lastEdit = -Infinity;
  effect(() => {
    scene.value;
    isDragging.value = performance.now() - lastEdit < DRAG_MS;
    lastEdit = performance.now();
    return after(DRAG_MS, () => (isDragging.value = false));
  });
  return isDragging;
}

/**
 * @param {Line["values"]} values
 * @param {number} step
 */
function describeChange(values, step) {
  let last = Math.min(step, values.length - 1);
  while (last > 0 && Number.isNaN(values[last])) last -= 1;
  const first = values.findIndex((value) => !Number.isNaN(value));
  return `goes from ${figure(values[first])} to ${figure(values[last])} by step ${whole(last)}`;
}

/** @returns {Part[]} */
export function raceCharts() {
  const isDragging = dragging();
  const answer = aboutSelectedBall(
    "theory.compare",
    () => (python.hasBeenIdle.value || hasBegun.value) && !isDragging.value && {},
  );
  const drawn = computed(() =>
    shownRunners.value.flatMap(({ ball, run }) => {
      const { values, scale } = chosenOf(run) ?? {};
      return values ? [{ ball, values, scale }] : [];
    }),
  );
  const heldOut = computed(() => chosen.value === "height" && selectedRunner.value.run?.heldOut);
  /** What theory expects of the selected ball: a line, or under noise the floor that it nears. */
  const theory = computed(() => {
    if (allowed.value) return null; // A task leaves the theory to the student.
    const known = answer.value.value;
    const { ball, run } = selectedRunner.value;
    const isLoss = chosen.value === "height";
    if (!run || heldOut.value || (isLoss && !landscapeInfo.value.hasMinimum)) return null;
    if (isLoss && known?.floor) {
      const values = new Float64Array(run.steps + 1).fill(known.floor);
      return { what: "predicted mean loss", line: { values, color: inks.value.ink, dashed: true } };
    }
    const values = new Map(Object.entries(known?.lines ?? {})).get(chosen.value);
    const color = ballColor(ball.number);
    return values && { what: "theory", line: { values, color, dashed: true, broad: true } };
  });
  const chart = computed(() => {
    /** @type {Line[]} */
    const lines = drawn.value.map(({ ball: { number }, values }) => ({
      values,
      color: ballColor(number),
      ball: runners.value.length > 1 ? number : undefined,
      recedes: number !== selectedBall.value.number,
    }));
    if (heldOut.value) lines.push({ values: heldOut.value, color: inks.value.ink, dashed: true });
    if (theory.value) lines.push(theory.value.line);
    const scales = drawn.value.map(({ scale }) => scale);
    return {
      label: series.value.get(chosen.value)?.label ?? "loss",
      ...againstUnit(lines),
      log: scales.includes("log") && !scales.includes("linear"),
    };
  });
  const caption = () => {
    const whose = runners.value.length > 1 ? `ball ${selectedBall.value.number}` : "this ball";
    const where = answer.value.value?.scope === "local" ? ", near the minimum" : "";
    if (heldOut.value) return `Solid: the training loss. Dashed: the held-out loss of ${whose}.`;
    if (theory.value) return `Dashed: ${theory.value.what} for ${whose}${where}.`;
    if (drawn.value.length < shownRunners.value.filter(({ run }) => run).length)
      return "Only the methods that give this number are drawn.";
    const note = series.value.get(chosen.value)?.note;
    return note ?? (unit.value === "evaluation" ? catalog.costRule : "");
  };
  const description = (/** @type {number} */ step) =>
    drawn.value
      .map(({ ball, values }) => `${nameOf(ball, 0)} ${describeChange(values, step)}`)
      .join(". ");
  return [{ chart, caption, description }];
}

/** @returns {Part[]} Each variable of the selected ball. Those that end at 0 are gray. */
export function weightsChart() {
  const chart = computed(() => {
    const { ball, run } = selectedRunner.value;
    const { names } = landscapeInfo.value;
    /** @type {Line[]} */
    const lines = (run ? names : []).map((name, i) => {
      const values = new Float64Array((run?.steps ?? 0) + 1);
      for (const k of values.keys()) values[k] = run?.path[k * names.length + i] ?? 0;
      if (values.at(-1) !== 0) return { values, color: ballColor(ball.number), name, thin: true };
      const ringAt = values.findLastIndex((value) => value !== 0) + 1;
      return { values, color: inks.value.muted, ringAt, thin: true };
    });
    const { label = "", omitted = [] } = chosenOf(run) ?? {};
    return { label, ...againstUnit(lines.filter((_, i) => !omitted.includes(i))) };
  });
  const caption = () => chosenOf(selectedRunner.value.run)?.note ?? "";
  return [{ chart, caption, description: caption }];
}

/** @returns {Part[]} */
export function offsetCharts() {
  const answer = aboutSelectedBall("closeup.offsets", () => ({}));
  return landscapeInfo.value.names.slice(0, 2).map((_, index) => {
    const direction = () => answer.value.value?.directions[index];
    const chart = computed(() => {
      const { offset, envelope } = direction() ?? {};
      const bounds = envelope ? [envelope, envelope.map((value) => -value)] : [];
      /** @type {Line[]} */
      const lines = bounds.map((values) => ({ values, color: inks.value.muted, dashed: true }));
      const color = ballColor(selectedBall.value.number);
      if (offset) lines.push({ values: offset, color, dotted: true });
      return { label: "offset", ...againstUnit(lines) };
    });
    const caption = () => direction()?.caption.replace("× ", "×\u00a0") ?? "";
    return {
      chart,
      caption,
      description: (step) => `It ${describeChange(direction()?.offset ?? [], step)}`,
    };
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
    return { label: "greatest curvature", ...againstUnit(lines) };
  });
  const caption = () =>
    answer.value.value?.limit ? `Dashed: the stability limit, ${answer.value.value.label}` : "";
  return [
    {
      chart,
      caption,
      description: (step) => `It ${describeChange(answer.value.value?.curvature ?? [], step)}`,
    },
  ];
}
