/** What all the balls share: noise, the start, the landscape's shape, and when to stop. */

import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { same } from "../lib/reactive.js";
import { apply, propose } from "../state/edits.js";
import { openForm } from "../state/forms.js";
import { allows } from "../state/locks.js";
import { isNoisy, landscapeInfo, scene } from "../state/scene.js";
import { showsCloud } from "../state/views.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { boundTo, ChoiceField, Field, NumberField, SwitchField } from "../widgets/field.jsx";
import { shapeBinding } from "./shape.js";
import { StartFields } from "./start.jsx";

/**
 * @import { Control, Scene } from "../types.js"
 * @import { Edit } from "../state/edits.js"
 */

/** Offered as N in "exactly N steps", in place of the usual cap. */
const FEW_STEPS = 100;

/** The shape options that the data box shows itself. */
const IN_DATA_BOX = ["loss", "ridge", "l1", "delta", "held_out"];

export const showsConditions = signal(false);

/**
 * @param {keyof Scene} key
 * @param {Edit["rewinds"]} [rewinds]
 */
function bound(key, rewinds) {
  /** @type {(value: unknown) => Edit} */
  const edit = (value) => ({ change: (old) => ({ ...old, [key]: value }), rewinds, sets: [key] });
  return {
    value: /** @type {any} */ (scene.value[key]),
    disabled: !allows(key),
    set: (/** @type {unknown} */ value) => apply(edit(value)),
    propose: (/** @type {unknown} */ value) => propose(edit(value)),
  };
}

function Noise() {
  const { noise, pictures } = landscapeInfo.value;
  const seed = bound("seed", "unless ended");
  const reroll = () => seed.set((seed.value + 1 + Math.floor(Math.random() * 9999)) % 10000);
  return (
    <div id="noise-fields" class="fields">
      <Field control={noise} {...bound("noise", "unless ended")} />
      <p class="aside">A random error of size σ in each gradient.</p>
      {isNoisy.value && (
        <div class="pair">
          <NumberField label="seed" isWhole {...seed} />
          <Button disabled={seed.disabled} onClick={reroll}>
            Re-roll
          </Button>
        </div>
      )}
      {isNoisy.value && pictures.includes("map") && (
        <SwitchField label="Show a cloud of such balls" {...boundTo(showsCloud)} />
      )}
    </div>
  );
}

/** @param {{ name: string, control: Control }} props */
function ShapeField({ name, control }) {
  const { value, ...binding } = useMemo(
    () =>
      shapeBinding(
        () => landscapeInfo.value.spec[name],
        (given) => ({ [name]: given }),
      ),
    [name],
  );
  return (
    <Field
      control={control}
      value={value() ?? control.suggested}
      disabled={!allows("landscape")}
      {...binding}
    />
  );
}

/** @param {string} stop */
async function chooseStop(stop) {
  const usual = (/** @type {string} */ rule) =>
    rule === "never" ? FEW_STEPS : landscapeInfo.value.steps.usual;
  /** @type {Edit} */
  const edit = {
    sets: ["stop"],
    change: (old) => ({
      ...old,
      stop,
      tolerance: null,
      // "Exactly N steps" would not be exact if the fence could end the run.
      fence: stop === "never" || old.stop === "never" ? stop !== "never" : old.fence,
      max_steps:
        old.stop === "never" || old.max_steps === usual(old.stop) ? usual(stop) : old.max_steps,
    }),
  };
  // The visitor's tolerance stays, unless it makes no sense for the new rule.
  return (await propose({ ...edit, suggests: true })) && propose(edit);
}

function Stopping() {
  const { stop, tolerance } = scene.value;
  const { stops, tolerances } = landscapeInfo.value;
  const options = Object.entries({ ...catalog.stops, ...stops }).map(([value, label]) => ({
    value,
    label,
  }));
  return (
    <div id="stop-fields" class="fields">
      <ChoiceField label="Stop" options={options} {...bound("stop")} set={chooseStop} />
      <div class="pair">
        {stop !== "never" && (
          <NumberField
            label="tolerance"
            signed
            {...bound("tolerance")}
            value={tolerance ?? tolerances[stop] ?? null}
            empty={stop in tolerances ? undefined : "automatic"}
          />
        )}
        <NumberField
          label={stop === "never" ? "N" : "most steps"}
          isWhole
          {...bound("max_steps")}
        />
      </div>
      <SwitchField label="Stop a ball that leaves the map" {...bound("fence")} />
    </div>
  );
}

/** Name the conditions that differ from their defaults, to show while the form is closed. */
function nonDefaults() {
  const { start, balls, noise } = scene.value;
  /** @type {(keyof Scene)[]} */
  const stopping = ["stop", "tolerance", "max_steps", "fence"];
  const usual = { ...catalog.scene, max_steps: landscapeInfo.value.steps.usual };
  return [
    balls.some((ball) => !same(ball.start ?? start, landscapeInfo.value.start)) && "start",
    noise > 0 && `σ = ${Number(noise.toPrecision(3))}`,
    stopping.some((key) => scene.value[key] !== usual[key]) && "stop",
  ].filter(Boolean);
}

function close() {
  showsConditions.value = false;
  byId("conditions-button").focus();
}

/** @param {KeyboardEvent} event */
export function closeOnEscape({ key }) {
  if (key === "Escape") close();
}

export function ConditionsButton() {
  const set = nonDefaults().join(", ");
  function toggle() {
    showsConditions.value = !showsConditions.value;
    if (showsConditions.value) byId("noise-fields").scrollIntoView({ block: "nearest" });
  }
  return (
    <LinkButton
      id="conditions-button"
      aria-expanded={showsConditions.value}
      aria-controls="conditions"
      onClick={toggle}
      onKeyDown={closeOnEscape}
    >
      <span>Start, noise, stopping</span>{" "}
      <small id="conditions-set">{set && `custom: ${set}`}</small>
    </LinkButton>
  );
}

export function Conditions() {
  const { shape, spec } = landscapeInfo.value;
  return (
    <>
      <Noise />
      <StartFields />
      <div id="shape-fields" class="fields">
        {Object.entries(shape)
          .filter(([name]) => !(openForm.value === "data" && IN_DATA_BOX.includes(name)))
          .map(([name, control]) => (
            <ShapeField key={`${spec.kind} ${name}`} name={name} control={control} />
          ))}
      </div>
      <Stopping />
      <Button id="conditions-done" onClick={close}>
        Done
      </Button>
    </>
  );
}
