/** The tuning map's panel: what to sweep, and reading and choosing a cell. */

import { computed, effect, signal } from "@preact/signals";
import { ballColor, inks, theme } from "../../lib/appearance.js";
import { blank, canvasSize } from "../../lib/canvas.js";
import { aside, el, setText } from "../../lib/dom.js";
import { onArrows } from "../../lib/keyboard.js";
import { clamp, figure, whole } from "../../lib/numbers.js";
import { rebuild, stable } from "../../lib/reactive.js";
import { PRIORITY, query } from "../../python/ask.js";
import { ballNow, matters } from "../../state/ball-now.js";
import { adopt, apply } from "../../state/edits.js";
import { until } from "../../state/exporting.js";
import { scene, sceneIsKnown, selectedControls, solo } from "../../state/scene.js";
import { panelIsOpen, tuningChoices } from "../../state/views.js";
import { bestByTheory } from "../../widgets/best-by-theory.js";
import { choiceField } from "../../widgets/fields.js";
import { positionAmong } from "../../widgets/notches.js";
import { saveButton } from "./save-button.js";
import { drawTuningMap, plotOf } from "./tuning-picture.js";

/** @import { TuningMap, TuningPicture } from "./tuning-picture.js" */

const BUDGETS = [1000, 5000, 20000];

/** The label of each setting that has a slider and an effect. */
const sliders = stable(() =>
  Object.fromEntries(
    Object.entries(selectedControls.value).flatMap(([name, control]) =>
      control.widget === "slider" && matters(control)
        ? [[name, `${control.label} ${control.symbol}`.trim()]]
        : [],
    ),
  ),
);

const names = stable(() => {
  const { across, up } = tuningChoices.value;
  const offered = Object.keys(sliders.value);
  const first = offered.includes(across) ? across : offered[0];
  const others = offered.filter((name) => name !== first);
  const second = up === "none" ? undefined : others.includes(up) ? up : others[0];
  return [first, second].filter((name) => name !== undefined);
});

const isOpen = panelIsOpen("tuning");
const budget = computed(
  () => BUDGETS.find((steps) => `${steps}` === tuningChoices.value.steps) ?? BUDGETS[0],
);

function question() {
  if (!isOpen.value || !sceneIsKnown.value || !names.value.length) return null;
  // The swept settings are left out, so that choosing a cell does not begin the sweep again.
  const held = Object.entries(ballNow.value.settings).filter(
    ([name]) => !names.value.includes(name),
  );
  const alone = solo({ ...ballNow.value, settings: Object.fromEntries(held) });
  const max_steps = Math.min(scene.value.max_steps, budget.value);
  return { scene: { ...alone, max_steps }, names: names.value, theme: theme.value };
}

const answer = query("tuning.tuning_map", question, {
  priority: PRIORITY.survey,
  subject: ({ scene, names }) => [scene.landscape.kind, scene.balls[0].method, names],
});
const map = computed(() => /** @type {TuningMap | null} */ (answer.value.value));
const colorBy = computed(() => {
  const { color } = tuningChoices.value;
  return color === "steps" || color === "loss" ? color : (map.value?.suggested ?? "steps");
});

/** The ball's place along each axis, in cells. */
const position = computed(() =>
  (map.value?.axes ?? []).map(({ name, values }) =>
    positionAmong([...values], Number(ballNow.value.settings[name])),
  ),
);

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
  apply(adopt(ballNow.value.number, Object.fromEntries(settings)));
}

function choices() {
  const box = el("div", { className: "pair" });
  /** @type {(label: string, key: string, options: string[][], value: () => string) => Node} */
  const field = (label, key, options, value) => {
    const set = (/** @type {string} */ chosen) => {
      tuningChoices.value = { ...tuningChoices.value, [key]: chosen };
    };
    return choiceField(
      { label, options: options.map(([value, label]) => ({ value, label })) },
      { value, set },
    );
  };
  rebuild(
    () => Object.entries(sliders.value),
    (settings) =>
      box.replaceChildren(
        field("across", "across", settings, () => names.value[0]),
        field(
          "up",
          "up",
          [...settings, ["none", "nothing: a curve"]],
          () => names.value[1] ?? "none",
        ),
        field(
          "show",
          "color",
          [
            ["steps", "steps to settle"],
            ["loss", "final loss"],
          ],
          () => colorBy.value,
        ),
        field(
          "steps tried",
          "steps",
          BUDGETS.map((n) => [`${n}`, whole(n)]),
          () => `${budget.value}`,
        ),
      ),
  );
  return el("details", {}, el("summary", {}, "Axes and steps"), box);
}

/** The kinds of unfinished cell that are in the picture. */
function kindsShown() {
  const { map, coloring } = picture.value ?? {};
  return (map?.unfinished ?? []).filter((_, kind) =>
    coloring?.tone.some((tone, i) => Number.isNaN(tone) && map?.cells.unfinished[i] === kind),
  );
}

/** @param {TuningMap} shown */
function theoryKeys({ theory }) {
  if (!theory) return [];
  const local = theory.exact ? "" : "local ";
  return [`- - ${local}stability limit`, theory.best ? `☆ best by ${local}theory` : ""];
}

function legend() {
  const list = el("p", { className: "swatches aside" });
  rebuild(
    () =>
      picture.value && {
        kinds: kindsShown(),
        theory: theoryKeys(picture.value.map),
      },
    (shown) => {
      const swatches = (shown?.kinds ?? []).map(({ label, color }) => {
        const item = el("span", { className: "swatch" }, label);
        item.style.setProperty("--swatch", color);
        return item;
      });
      list.replaceChildren(
        shown ? el("span", {}, "● this ball: tap to move it") : "",
        ...swatches,
        ...(shown?.theory ?? []).map((text) => el("span", {}, text)),
      );
    },
  );
  return list;
}

/** @type {import("./save-button.js").MakeFigure} */
async function asFigure(width, height) {
  await until(() => answer.value.done || !question());
  const shown = picture.value;
  const theory = shown?.map.theory;
  return {
    name: "tuning-map",
    draw: (context) => {
      context.scale(1.3, 1.3);
      if (shown)
        drawTuningMap(context, { width: width / 1.3, height: height / 1.3 }, shown, inks.value);
    },
    notes: [
      `Up to ${whole(Math.min(scene.value.max_steps, budget.value))} steps for each setting. The dot marks this ball’s setting.`,
      theory ? `Dashed: the ${theory.exact ? "" : "local "}stability limit.` : "",
      theory?.best ? `Star: the best setting by ${theory.exact ? "" : "local "}theory.` : "",
    ],
    swatches: kindsShown(),
    only: ballNow.value.number,
  };
}

/** @param {HTMLElement} host */
export function mount(host) {
  const canvas = el("canvas", { className: "tuning-map", tabIndex: 0, role: "img" });
  canvas.ariaLabel = "Tuning map. The arrow keys change the settings.";
  const readout = el("p", { className: "readout lead" });
  const [axes, actions] = [
    choices(),
    el("div", { className: "actions" }, bestByTheory(), saveButton(asFigure)),
  ];
  const best = aside();
  effect(() => setText(best, map.value?.best ?? ""));
  host.append(readout, canvas, legend(), best, actions, axes);
  const size = canvasSize(canvas);
  const hovered = signal(/** @type {number[] | null} */ (null));

  effect(() => {
    for (const part of [canvas, axes, actions]) part.hidden = names.value.length === 0;
    canvas.ariaBusy = String(!answer.value.done);
    const context = blank(canvas, size.value);
    if (picture.value) drawTuningMap(context, size.value, picture.value, inks.value);
  });
  effect(() => {
    const shown = map.value?.partial ? null : map.value;
    const waiting = names.value.length
      ? "Trying every setting…"
      : "This method has nothing to tune.";
    const cell = shown?.axes.map(({ values }, i) =>
      hovered.value ? Math.floor(hovered.value[i] * values.length) : Math.round(position.value[i]),
    );
    const lead = hovered.value ? "" : "Nearest cell: ";
    setText(
      readout,
      shown && cell ? lead + reading(shown, cell) : (answer.value.error?.message ?? waiting),
    );
  });

  /** @type {(event: MouseEvent, chooses: boolean) => void} */
  const point = (event, chooses) => {
    const axes = map.value?.axes ?? [];
    const { unit } = size.value;
    const { left, right, top, bottom } = plotOf(size.value, axes.length);
    const [x, y] = [event.offsetX / unit, event.offsetY / unit];
    const shares = [(x - left) / (right - left), (bottom - y) / (bottom - top)];
    hovered.value = shares.every((share) => share >= 0 && share < 1) ? shares : null;
    if (chooses && hovered.value)
      choose(axes.map(({ values }, i) => Math.floor(shares[i] * values.length)));
  };
  canvas.onclick = (event) => point(event, true);
  // A finger that moves mostly up or down is scrolling, and the browser takes it away.
  canvas.onpointermove = (event) =>
    point(
      event,
      event.buttons === 1 &&
        (event.pointerType !== "touch" || Math.abs(event.movementX) > Math.abs(event.movementY)),
    );
  canvas.onpointerleave = () => {
    hovered.value = null;
  };
  onArrows(canvas, (direction, further) => {
    hovered.value = null;
    choose(position.value.map((cell, i) => Math.round(cell) + direction[i] * (further ? 10 : 2)));
  });
  canvas.onfocus = () => {
    readout.ariaLive = "polite";
  };
  canvas.onblur = () => {
    readout.ariaLive = "off";
  };
}
