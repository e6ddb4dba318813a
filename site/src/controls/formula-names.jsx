/** A formula's names. Each is a variable, or a constant with a slider. */

import { useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import { clamp } from "../lib/numbers.js";
import { holds } from "../lib/windows.js";
import { PRIORITY, useQuery } from "../python/ask.js";
import { enterInPlace } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { Button } from "../widgets/basics.jsx";
import { Problem, SliderField } from "../widgets/field.jsx";
import { shapeBinding } from "./shape.js";

/**
 * @import { LandscapeInfo, SliderControl } from "../types.js"
 * @typedef {Record<string, number>} Constants
 */

/** @returns {Constants} */
const constants = () => landscapeInfo.value.spec.constants ?? {};

/** @type {Map<string, number>} The value that each constant had when it last became a variable. */
const lastValues = new Map();

/**
 * The scene's constants, and some more.
 * @param {string[]} names
 */
export function withConstants(names) {
  const added = names.map((name) => [name, lastValues.get(name) ?? 1]);
  return { ...constants(), ...Object.fromEntries(added) };
}

/** @param {string} name */
function withoutConstant(name) {
  const { [name]: value, ...others } = constants();
  if (value !== undefined) lastValues.set(name, value);
  return Object.keys(others).length ? others : null;
}

/**
 * A slider around a value: over decades if that is positive, and else through zero.
 * @param {string} symbol
 * @param {number} value
 * @returns {SliderControl}
 */
function sliderAround(symbol, value) {
  const power = clamp(Math.round(Math.log10(Math.abs(value) || 1)), -300, 300);
  const decade = (/** @type {number} */ shift) => Number(`1e${power + shift}`);
  const range =
    value > 0
      ? { low: decade(-2), high: decade(2), step: null }
      : { low: -decade(1), high: decade(1), step: decade(-1) };
  const rest = { folded: false, suggested: value, nudge: null, onlyWith: null, synonym: "" };
  return { widget: "slider", label: "constant", symbol, ...range, ...rest };
}

/**
 * Keep the map's window while it still shows the solution, so that a constraint is seen to move.
 * @param {LandscapeInfo} next
 */
function inSameWindow(next) {
  const { window, start } = landscapeInfo.value;
  const best = next.minima.filter(({ lowest }) => lowest).map(({ at }) => at);
  const shows = holds(window, best) && window.halfWidth <= 4 * next.window.halfWidth;
  return next.spec.subject_to && shows ? { ...next, window, start } : next;
}

/** @param {{ name: string, before: import("@preact/signals").Signal<number> }} props */
function Price({ name, before }) {
  const priceArgs = () => {
    const { spec } = landscapeInfo.value;
    return spec.text ? { landscape: spec, name, before: before.value } : null;
  };
  const answer = useQuery("formula.price", priceArgs, {
    priority: PRIORITY.edit,
    subject: () => name,
  });
  const text = answer.value.value?.text;
  return text ? <p class="aside price">{text}</p> : null;
}

/** @param {{ name: string, inScene: number }} props */
function Constant({ name, inScene }) {
  const problem = useSignal("");
  const shape = useMemo(() => {
    // By its turn in the queue, the name may be a variable again.
    const changes = (/** @type {number} */ to) =>
      landscapeInfo.value.names.includes(name) ? {} : { constants: { ...constants(), [name]: to } };
    return shapeBinding(
      () => null,
      changes,
      (next) => enterInPlace(inSameWindow(next), ["landscape"]),
    );
  }, []);
  const value = shape.value() ?? inScene;
  const slider = useRef(sliderAround(name, value));
  const { low, high } = slider.current;
  // A typed value gets room on both sides. A dragged one must not push the range ahead of itself.
  const isDragged = useRef(false);
  /** @param {Event} event */
  const noteInput = ({ target }) =>
    (isDragged.current = target instanceof HTMLInputElement && target.type === "range");
  if (value < low || value > high || (!isDragged.current && [low, high].includes(value)))
    slider.current = sliderAround(name, value);

  // The price is measured from where the latest drag, tap or typed change began.
  const [before, begins] = [useSignal(inScene), useRef(true)];
  const begin = () => (begins.current = true);
  function noteChange() {
    if (begins.current) before.value = value;
    begins.current = false;
  }

  /** @param {number} to */
  async function set(to) {
    noteChange();
    const refusal = await shape.set(to);
    problem.value = refusal && `With ${name} = ${to}: ${refusal}`;
  }
  /** @param {number} to */
  function propose(to) {
    if (to !== value) before.value = value;
    return shape.propose(to).finally(() => (problem.value = ""));
  }
  const { box, spec } = landscapeInfo.value;
  return (
    <div
      class="fields"
      onPointerDownCapture={begin}
      onFocusCapture={begin}
      onInputCapture={noteInput}
    >
      <SliderField control={slider.current} value={value} set={set} propose={propose} />
      <Problem>{problem.value}</Problem>
      {box === "formula" && spec.subject_to && <Price name={name} before={before} />}
    </div>
  );
}

/** @param {{ values: Constants }} props */
export const ConstantSliders = ({ values }) =>
  Object.keys(values)
    .sort()
    .map((name) => <Constant key={name} name={name} inScene={values[name]} />);

/**
 * `defaults` are the constants that the formula's own text sets.
 * @param {{ defaults: Constants, choose: (constants: () => Constants | null) => unknown }} props
 */
export function Names({ defaults, choose }) {
  const variables = landscapeInfo.value.names;
  const fixed = Object.keys(constants()).filter((name) => !Object.hasOwn(defaults, name));

  const isLast = variables.length === 1;
  const hasChoice = !isLast || fixed.length > 0;

  /** @param {string} name */
  function toggle(name) {
    const isConstant = fixed.includes(name);
    return (
      <Button
        key={name}
        aria-pressed={isConstant}
        aria-label={`${name} is a constant`}
        disabled={isLast && !isConstant}
        onClick={() => choose(() => (isConstant ? withoutConstant(name) : withConstants([name])))}
      >
        {name}
      </Button>
    );
  }
  return (
    <>
      <div class="variables">
        <p class="aside">
          {isLast ? `One variable, ${variables[0]}.` : `${variables.length} variables.`}
          {hasChoice && ` Tap a name to ${fixed.length ? "switch it" : "make it a constant"}.`}
        </p>
        <fieldset class="names" aria-label="Constants" hidden={!hasChoice}>
          {[...variables, ...fixed].map(toggle)}
        </fieldset>
      </div>
      <ConstantSliders values={{ ...defaults, ...constants() }} />
    </>
  );
}
