/** The chart's card: its menus, its parts, and saving them. */

import { effect, signal } from "@preact/signals";
import { inks } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { el, setText } from "../../lib/dom.js";
import { rebuild, watch } from "../../lib/reactive.js";
import { playing, step } from "../../state/playback.js";
import { runners } from "../../state/runs.js";
import { landscapeInfo, selectedBall } from "../../state/scene.js";
import { chartMeasure, logSteps, shownRunners, unit } from "../../state/views.js";
import { switchField } from "../../widgets/fields.js";
import {
  chosen,
  curvatureChart,
  isRace,
  offered,
  offsetCharts,
  raceCharts,
  stepsAreLog,
} from "./chart-parts.js";
import { drawChart } from "./chart-picture.js";
import { plotOf } from "./chart-scales.js";
import { saveButton } from "./save-button.js";
import { hasBegun, stepChart } from "./step-chart.js";

/** @import { Part } from "./chart-parts.js" */

/**
 * The whole run, with the parts stacked.
 * @param {Part[]} parts
 * @param {number} width
 * @param {number} height
 */
function asFigure(parts, width, height) {
  const magnification = 1.3;
  const size = { width: width / magnification, height: height / magnification / parts.length };
  const places = parts.length > 1 ? ["Top: ", "Bottom: "] : [""];
  const isOfOne = !isRace.value || shownRunners.value.length < runners.value.length;
  return {
    name: "chart",
    draw: (/** @type {CanvasRenderingContext2D} */ context) => {
      context.scale(magnification, magnification);
      for (const { chart } of parts) {
        drawChart(context, plotOf(chart.value, size), Infinity, inks.value);
        context.translate(0, size.height);
      }
    },
    notes: parts.map(({ caption }, i) => places[i] + caption()),
    only: isOfOne ? selectedBall.value.number : undefined,
  };
}

function quantityMenu() {
  const menu = el("select", { ariaLabel: "Quantity" });
  menu.onchange = () => {
    chartMeasure.value = menu.value;
  };
  rebuild(
    () => Object.entries(offered.value),
    (options) => {
      menu.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
      watch(() => {
        menu.value = chosen.value;
      });
    },
  );
  return menu;
}

/** Offered only where it makes a difference: at one gradient a step, the two counts agree. */
function unitMenu() {
  const options = [new Option("steps", "step"), new Option("evaluations", "evaluation")];
  const menu = el(
    "select",
    { className: "unit", ariaLabel: "Count", title: catalog.costRule },
    ...options,
  );
  menu.onchange = () => {
    unit.value = menu.value === "step" ? "step" : "evaluation";
  };
  effect(() => {
    const differs = runners.value.some(({ run }) => run && run.cost[run.steps] !== run.steps);
    menu.value = unit.value;
    menu.hidden = unit.value === "step" && !differs && document.activeElement !== menu;
  });
  return menu;
}

/** @param {HTMLElement} host */
export function mount(host) {
  /** @type {Part[]} */
  let parts = [];
  const body = el("div", { className: "chart-parts" });
  const setLog = (/** @type {boolean} */ on) => {
    logSteps.value = on;
  };
  const axis = switchField("Log steps", () => stepsAreLog.value, setLog);
  const save = saveButton(async (width, height) => asFigure(parts, width, height));
  host.replaceChildren(el("header", {}, quantityMenu(), unitMenu(), axis, save), body);

  // A screen reader is not told of every frame.
  const stepTold = signal(0);
  effect(() => {
    stepTold.value = playing.value ? Math.max(1, stepTold.peek()) : step.value;
  });
  /** @param {Part} part */
  const shown = ({ chart, caption, story }) => {
    const words = el("p", { className: "caption" });
    watch(() => setText(words, hasBegun.value ? caption() : ""));
    return [stepChart(chart, () => story(stepTold.value)), words];
  };
  rebuild(
    () => ({
      kind: isRace.value ? "race" : chosen.value,
      isOneVariable: landscapeInfo.value.names.length === 1,
    }),
    ({ kind }) => {
      parts = ({ offsets: offsetCharts, curvature: curvatureChart }[kind] ?? raceCharts)();
      body.replaceChildren(...parts.flatMap(shown));
    },
  );
}
