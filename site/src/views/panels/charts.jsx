/** The chart's card: its menus, its parts, and saving them. */

import { effect, signal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { inks } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { useOwned } from "../../lib/hooks.js";
import { playing, step } from "../../state/playback.js";
import { runners } from "../../state/runs.js";
import { landscapeInfo, selectedBall } from "../../state/scene.js";
import {
  chartMeasure,
  chosenUnit,
  logSteps,
  offeredUnits,
  shownRunners,
  unit,
} from "../../state/views.js";
import { SwitchField } from "../../widgets/field.jsx";
import {
  chosen,
  curvatureChart,
  isRace,
  kind,
  offered,
  offsetCharts,
  raceCharts,
  stepsAreLog,
  weightsChart,
} from "./chart-parts.js";
import { drawChart } from "./chart-picture.js";
import { plotOf } from "./chart-scales.js";
import { SaveButton } from "./save-button.jsx";
import { hasBegun, StepChart } from "./step-chart.jsx";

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

/** Offered only where it makes a difference: at one gradient a step, the counts agree. */
function UnitMenu() {
  const hasFocus = useSignal(false);
  const differs = runners.value.some(
    ({ run }) => run && (run.epoch || run.cost[run.steps] !== run.steps),
  );
  return (
    <select
      class="unit"
      aria-label="Count"
      title={catalog.costRule}
      hidden={unit.value === "step" && !differs && !hasFocus.value}
      value={unit.value}
      onChange={({ currentTarget }) => {
        chosenUnit.value = offeredUnits.value[currentTarget.selectedIndex];
        hasFocus.value = document.activeElement === currentTarget;
      }}
      onBlur={() => (hasFocus.value = false)}
    >
      {offeredUnits.value.map((one) => (
        <option key={one} value={one}>
          {one}s
        </option>
      ))}
    </select>
  );
}

/** The step that a screen reader hears of. It stands still during playback. */
const stepTold = signal(0);
effect(() => {
  stepTold.value = playing.value ? Math.max(1, stepTold.peek()) : step.value;
});

/** @param {{ make: () => Part[], shown: { current: Part[] } }} props `shown` receives the parts, for saving. */
function Parts({ make, shown }) {
  shown.current = useOwned(make);
  return (
    <div class="chart-parts">
      {shown.current.map(({ chart, caption, description }) => (
        <>
          <StepChart chart={chart} description={description(stepTold.value)} />
          <p class="caption">{hasBegun.value && caption()}</p>
        </>
      ))}
    </div>
  );
}

export function ChartCard() {
  const shown = useRef(/** @type {Part[]} */ ([]));
  const make =
    { offsets: offsetCharts, curvature: curvatureChart, weights: weightsChart }[kind.value] ??
    raceCharts;
  const figure = async (/** @type {number} */ width, /** @type {number} */ height) =>
    asFigure(shown.current, width, height);
  return (
    <>
      <header>
        <select
          aria-label="Quantity"
          value={chosen.value}
          onChange={({ currentTarget }) => (chartMeasure.value = currentTarget.value)}
        >
          {offered.value.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
        <UnitMenu />
        <SwitchField
          label={unit.value === "step" ? "Log steps" : "Log axis"}
          value={stepsAreLog.value}
          set={(on) => (logSteps.value = on)}
        />
        <SaveButton make={figure} />
      </header>
      <Parts
        key={`${kind.value} ${landscapeInfo.value.names.length === 1}`}
        make={make}
        shown={shown}
      />
    </>
  );
}
