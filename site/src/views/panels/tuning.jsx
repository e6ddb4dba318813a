/** The tuning map's panel: what to sweep, and reading and choosing a cell. */

import { computed, effect, signal, useSignal } from "@preact/signals";
import { ballColor, inks, theme } from "../../lib/appearance.js";
import { blank, canvasSize } from "../../lib/canvas.js";
import { useDrawn } from "../../lib/hooks.js";
import { onArrows } from "../../lib/keyboard.js";
import { clamp, figure, whole } from "../../lib/numbers.js";
import { stable, until } from "../../lib/reactive.js";
import { PRIORITY, query } from "../../python/ask.js";
import { ballNow, matters } from "../../state/ball-now.js";
import { adopt, apply } from "../../state/edits.js";
import { allows } from "../../state/locks.js";
import { landscapeInfo, scene, sceneIsKnown, selectedControls, solo } from "../../state/scene.js";
import { panelIsOpen, tuningChoices } from "../../state/views.js";
import { BestByTheory } from "../../widgets/best-by-theory.jsx";
import { ChoiceField } from "../../widgets/field.jsx";
import { positionAmong } from "../../widgets/notches.js";
import { SaveButton } from "./save-button.jsx";
import { drawTuningMap, plotOf } from "./tuning-picture.js";

/**
 * @import { TuningMap } from "../../types.js"
 * @import { TuningPicture } from "./tuning-picture.js"
 */

const BUDGETS = [1000, 5000, 20000];

/** Whether "batch" names the ball's mini-batch, and not a setting of a visitor's method. */
const offersBatch = computed(
  () => landscapeInfo.value.rows > 1 && !("batch" in selectedControls.value),
);

const isBatch = (/** @type {string} */ name) => name === "batch" && offersBatch.value;

/** The label of each setting that has a slider and an effect, and of the batch. */
const sliders = stable(
  /** @returns {Record<string, string>} */ () => ({
    ...Object.fromEntries(
      Object.entries(selectedControls.value).flatMap(([name, control]) =>
        control.widget === "slider" && matters(control)
          ? [[name, `${control.label} ${control.symbol}`.trim()]]
          : [],
      ),
    ),
    ...(offersBatch.value && allows("batch") ? { batch: "rows in a batch" } : {}),
  }),
);

const names = stable(() => {
  const { across, up } = tuningChoices.value;
  const offered = Object.keys(sliders.value);
  const first = offered.includes(across) ? across : offered[0];
  const others = offered.filter((name) => name !== first);
  // A ball that reads all the rows has its batch swept only on request.
  const usual = others.find((name) => !isBatch(name) || ballNow.value.batch !== null);
  const second = up === "none" ? undefined : others.includes(up) ? up : usual;
  return [first, second].filter((name) => name !== undefined);
});

const isOpen = panelIsOpen("tuning");
const budget = computed(
  () => BUDGETS.find((steps) => `${steps}` === tuningChoices.value.steps) ?? BUDGETS[0],
);

function sweepArgs() {
  if (!isOpen.value || !sceneIsKnown.value || !names.value.length) return null;
  // The swept settings are left out, so that choosing a cell does not begin the sweep again.
  const held = Object.entries(ballNow.value.settings).filter(
    ([name]) => !names.value.includes(name),
  );
  const batch = names.value.some(isBatch) ? null : ballNow.value.batch;
  const alone = solo({ ...ballNow.value, settings: Object.fromEntries(held), batch });
  const max_steps = Math.min(scene.value.max_steps, budget.value);
  return { scene: { ...alone, max_steps }, names: names.value, theme: theme.value };
}

const answer = query("tuning.tuning_map", sweepArgs, {
  priority: PRIORITY.survey,
  subject: ({ scene, names }) => [scene.landscape.kind, scene.balls[0].method, names],
});
const map = computed(() => answer.value.value);
const colorBy = computed(() => {
  const { color } = tuningChoices.value;
  return color === "steps" || color === "loss" ? color : (map.value?.suggested ?? "steps");
});

/** The ball's place along each axis, in cells. */
const position = computed(() => {
  const { settings, batch } = ballNow.value;
  return (map.value?.axes ?? []).map(({ name, values }) =>
    positionAmong(
      [...values],
      isBatch(name) ? (batch ?? landscapeInfo.value.rows) : Number(settings[name]),
    ),
  );
});

const picture = computed(
  /** @returns {TuningPicture | null} */ () => {
    if (!map.value) return null;
    const { axes, colorings } = map.value;
    return {
      map: map.value,
      coloring: colorings[colorBy.value],
      labels: axes.map(({ name }) => sliders.value[name]),
      marker: position.value.map((cell, i) => (cell + 0.5) / axes[i].values.length),
      color: ballColor(ballNow.value.number),
    };
  },
);

/**
 * @param {TuningMap} shown
 * @param {number[]} cell
 */
function reading({ axes, cells, unfinished }, cell) {
  const index = cell[0] + (cell[1] ?? 0) * axes[0].values.length;
  const where = axes.map(
    ({ name, values }, i) => `${sliders.value[name]} ${figure(values[cell[i]])}`,
  );
  const [steps, settled, loss] = [cells.steps[index], cells.settled[index], cells.loss[index]];
  const ending = unfinished[cells.unfinished[index]].label;
  let outcome = Number.isNaN(loss)
    ? `${ending} at step ${whole(steps)}`
    : `${ending}; final loss ${figure(loss)}`;
  if (settled >= 0) outcome = `arrives at step ${whole(steps)}, settles from ${whole(settled)}`;
  if (settled >= 0 && cells.unfinished[index]) outcome += ", trapped";
  return `${where.join(", ")}: ${outcome}`;
}

/** @param {number[]} cell */
function choose(cell) {
  const settings = (map.value?.axes ?? []).map(({ name, values }, i) => [
    name,
    values[clamp(cell[i], 0, values.length - 1)],
  ]);
  const [own, drawn] = [false, true].map((wanted) =>
    Object.fromEntries(settings.filter(([name]) => isBatch(`${name}`) === wanted)),
  );
  apply(adopt(ballNow.value.number, own, drawn));
}

function Choices() {
  /** @type {(label: string, key: string, value: string, options: Record<string, string>) => import("preact").VNode} */
  const field = (label, key, value, options) => (
    <ChoiceField
      label={label}
      value={value}
      options={Object.entries(options).map(([value, label]) => ({ value, label }))}
      set={(chosen) => (tuningChoices.value = { ...tuningChoices.value, [key]: chosen })}
    />
  );
  const [across, up = "none"] = names.value;
  const cost = map.value?.colorings.steps.label ?? "steps to settle";
  const budgets = Object.fromEntries(BUDGETS.map((steps) => [steps, whole(steps)]));
  return (
    <details>
      <summary>Axes and steps</summary>
      <div class="pair">
        {field("across", "across", across, sliders.value)}
        {field("up", "up", up, { ...sliders.value, none: "nothing: a curve" })}
        {field("show", "color", colorBy.value, { steps: cost, loss: "final loss" })}
        {field("steps tried", "steps", `${budget.value}`, budgets)}
      </div>
    </details>
  );
}

/** The kinds of unfinished cell that are in the picture. */
const kindsShown = stable(() => {
  const { map, coloring } = picture.value ?? {};
  return (map?.unfinished ?? []).filter((_, kind) =>
    coloring?.tone.some((tone, i) => Number.isNaN(tone) && map?.cells.unfinished[i] === kind),
  );
});

/** What the marks on the map mean. */
function marks() {
  const { theory, best_at } = map.value ?? {};
  const local = theory?.exact ? "" : "local ";
  return [
    best_at?.length && "◆ best cell",
    theory?.best && `☆ best by ${local}theory`,
    theory && `- - ${local}stability limit`,
  ].filter((text) => typeof text === "string");
}

/** @type {import("./save-button.jsx").MakeFigure} */
async function asFigure(width, height) {
  await until(() => answer.value.done || !sweepArgs());
  const shown = picture.value;
  return {
    name: "tuning-map",
    draw: (context) => {
      context.scale(1.3, 1.3);
      if (shown)
        drawTuningMap(context, { width: width / 1.3, height: height / 1.3 }, shown, inks.value);
    },
    notes: [shown?.map.best ?? "", "● this ball", ...marks()],
    swatches: kindsShown.value,
    only: ballNow.value.number,
  };
}

/** The pointer's place on the map, as shares of its sides. */
const hovered = signal(/** @type {number[] | null} */ (null));

/** @type {(shares: number[]) => number[]} */
const cellAt = (shares) =>
  (map.value?.axes ?? []).map(({ values }, i) => Math.floor(shares[i] * values.length));

/** The cell under the pointer, or else the best one. */
function headline() {
  if (!map.value || map.value.partial) return "Trying every setting…";
  return hovered.value ? reading(map.value, cellAt(hovered.value)) : map.value.best;
}

function readout() {
  if (!map.value || map.value.partial) return "";
  return `Nearest cell: ${reading(map.value, position.value.map(Math.round))}`;
}

/** @param {HTMLCanvasElement} canvas */
function drawAndListen(canvas) {
  const size = canvasSize(canvas);
  hovered.value = null;
  effect(() => {
    const context = blank(canvas, size.value);
    if (picture.value) drawTuningMap(context, size.value, picture.value, inks.value);
  });
  /** @type {(event: MouseEvent, chooses: boolean) => void} */
  const point = ({ offsetX, offsetY }, chooses) => {
    const { x, y } = plotOf(size.value, names.value.length);
    const shares = [x.invert(offsetX / size.value.unit), y.invert(offsetY / size.value.unit)];
    hovered.value = shares.every((share) => share >= 0 && share < 1) ? shares : null;
    if (chooses && hovered.value) choose(cellAt(shares));
  };
  canvas.onclick = (event) => point(event, true);
  // A finger that moves mostly up or down is scrolling, and the browser takes it away.
  canvas.onpointermove = (event) =>
    point(
      event,
      event.buttons === 1 &&
        (event.pointerType !== "touch" || Math.abs(event.movementX) > Math.abs(event.movementY)),
    );
  canvas.onpointerleave = () => (hovered.value = null);
  onArrows(canvas, (direction, further) => {
    hovered.value = null;
    choose(position.value.map((cell, i) => Math.round(cell) + direction[i] * (further ? 10 : 2)));
  });
}

function TuningMapView() {
  const canvas = useDrawn(drawAndListen);
  const hasFocus = useSignal(false);
  return (
    <>
      <p class="tuning-headline">{answer.value.error?.message ?? headline()}</p>
      <canvas
        ref={canvas}
        class="tuning-map"
        role="img"
        tabIndex={0}
        aria-label="Tuning map. The arrow keys change the settings."
        aria-busy={!answer.value.done}
        onFocus={() => (hasFocus.value = true)}
        onBlur={() => (hasFocus.value = false)}
      />
      <p class="readout" aria-live={hasFocus.value ? "polite" : "off"}>
        {readout()}
      </p>
      <div class="key">
        <p class="swatches aside">
          {map.value && <span>● this ball: tap to move it</span>}
          {marks().map((text) => (
            <span>{text}</span>
          ))}
          {kindsShown.value.map(({ label, color }) => (
            <span class="swatch" style={{ "--swatch": color }}>
              {label}
            </span>
          ))}
        </p>
        <SaveButton make={asFigure} />
      </div>
      <div class="actions">
        <BestByTheory />
      </div>
      <Choices />
    </>
  );
}

export function Tuning() {
  if (names.value.length === 0) return <p class="readout">This method has nothing to tune.</p>;
  return <TuningMapView />;
}
