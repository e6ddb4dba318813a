/** What all the balls share: noise, the start, the landscape's shape, and when to stop. */

import { effect, signal } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { aside, button, byId, el, setText } from "../lib/dom.js";
import { rebuild, same } from "../lib/reactive.js";
import { apply, propose } from "../state/edits.js";
import { isNoisy, landscapeInfo, scene } from "../state/scene.js";
import { showsCloud } from "../state/views.js";
import { choiceField, fieldFor, numberField, switchField } from "../widgets/fields.js";
import { shapeField } from "./shape.js";
import { startAt, startFields } from "./start.js";

/**
 * @import { Scene } from "../types.js"
 * @import { Edit } from "../state/edits.js"
 */

/** Offered as N in "exactly N steps", in place of the usual cap. */
const FEW_STEPS = 100;
const BATCH_SIZES = [1, 2, 4, 8, 16, 32, 128];

/** The shape options that the data box shows itself. */
const IN_DATA_BOX = ["loss", "ridge", "held_out"];

export const showsConditions = signal(false);
export const dataIsOpen = signal(false);

/**
 * @param {keyof Scene} key
 * @param {Edit["rewinds"]} [rewinds]
 */
function bound(key, rewinds) {
  /** @type {(value: unknown) => Edit} */
  const edit = (value) => ({ change: (old) => ({ ...old, [key]: value }), rewinds, sets: [key] });
  return {
    value: () => /** @type {any} */ (scene.value[key]),
    set: (/** @type {unknown} */ value) => apply(edit(value)),
    propose: (/** @type {unknown} */ value) => propose(edit(value)),
  };
}

function mountNoise() {
  const slider = el("div");
  rebuild(
    () => landscapeInfo.value.noise,
    (control) => slider.replaceChildren(fieldFor(control, bound("noise", "unless ended"))),
  );
  const seed = bound("seed", "unless ended");
  const draws = el(
    "div",
    { className: "pair" },
    numberField("seed", seed, { isWhole: true }),
    button("Re-roll", () =>
      seed.set((seed.value() + 1 + Math.floor(Math.random() * 9999)) % 10000),
    ),
  );
  const cloud = switchField(
    "Show a cloud of such balls",
    () => showsCloud.value,
    (on) => {
      showsCloud.value = on;
    },
  );
  effect(() => {
    draws.hidden = !isNoisy.value;
    cloud.hidden = !isNoisy.value || !landscapeInfo.value.pictures.includes("map");
  });

  const batches = el("div");
  batches.dataset.control = "batch";
  rebuild(
    () => landscapeInfo.value.rows > 0 && [...new Set([...BATCH_SIZES, scene.value.batch ?? 1])],
    (sizes) => {
      const some = (sizes || []).map((value) => ({ value, label: `a mini-batch of ${value}` }));
      const options = [{ value: null, label: "all the rows" }, ...some];
      const field = choiceField(
        { label: "Each gradient uses", options },
        bound("batch", "unless ended"),
      );
      batches.replaceChildren(sizes ? field : "");
    },
  );
  const meaning = aside("A random error of size σ in each gradient.");
  byId("noise-fields").append(slider, meaning, batches, draws, cloud);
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

function mountStopping() {
  const menu = el("div");
  const binding = { value: () => scene.value.stop, propose: chooseStop };
  rebuild(
    () => Object.entries({ ...catalog.stops, ...landscapeInfo.value.stops }),
    (stops) => {
      const options = stops.map(([value, label]) => ({ value, label }));
      menu.replaceChildren(choiceField({ label: "Stop", options }, binding));
    },
  );
  const numbers = el("div", { className: "pair" });
  rebuild(
    () => scene.value.stop === "never",
    (counts) => {
      const value = () => scene.value.tolerance ?? landscapeInfo.value.tolerances[scene.value.stop];
      numbers.replaceChildren(
        counts ? "" : numberField("tolerance", { ...bound("tolerance"), value }, { signed: true }),
        numberField(counts ? "N" : "most steps", bound("max_steps"), { isWhole: true }),
      );
    },
  );
  const fence = bound("fence");
  byId("stop-fields").append(
    menu,
    numbers,
    switchField("Stop a ball that leaves the map", fence.value, fence.set),
  );
}

/** What differs from the usual, which must not go unnoticed while the conditions are closed. */
function departures() {
  const { start, balls, noise, batch } = scene.value;
  /** @type {(keyof Scene)[]} */
  const stopping = ["stop", "tolerance", "max_steps", "fence"];
  const usual = { ...catalog.scene, max_steps: landscapeInfo.value.steps.usual };
  return [
    balls.some((ball) => !same(ball.start ?? start, landscapeInfo.value.start)) && "start",
    noise > 0 && `σ = ${Number(noise.toPrecision(3))}`,
    batch !== null && "batch",
    stopping.some((key) => scene.value[key] !== usual[key]) && "stop",
  ].filter(Boolean);
}

function mountDisclosure() {
  const [opener, host, note] = ["conditions-button", "conditions", "conditions-set"].map((id) =>
    byId(id),
  );
  const close = () => {
    showsConditions.value = false;
    opener.focus();
  };
  opener.onclick = () => {
    showsConditions.value = !showsConditions.value;
    if (showsConditions.value) byId("noise-fields").scrollIntoView({ block: "nearest" });
  };
  byId("conditions-done").onclick = close;
  opener.onkeydown = host.onkeydown = ({ key }) => void (key === "Escape" && close());
  effect(() => {
    host.hidden = !showsConditions.value;
    opener.ariaExpanded = String(showsConditions.value);
  });
  effect(() => {
    const set = departures().join(", ");
    setText(note, set && `set: ${set}`);
  });
}

export function mountConditions() {
  mountDisclosure();
  mountNoise();
  byId("start-fields").dataset.control = "start";
  rebuild(
    () => ({ axes: landscapeInfo.value.axes, isFit: landscapeInfo.value.box === "data" }),
    ({ axes, isFit }) => {
      const zeros = button("Start at all zeros", () => startAt(axes.map(() => 0)), {
        className: "link zeros",
      });
      byId("start-fields").replaceChildren(...startFields(axes), ...(isFit ? [zeros] : []));
    },
  );
  rebuild(
    () =>
      Object.entries(landscapeInfo.value.shape).filter(
        ([name]) => !(dataIsOpen.value && IN_DATA_BOX.includes(name)),
      ),
    (controls) => byId("shape-fields").replaceChildren(...controls.map(shapeField)),
  );
  mountStopping();
}
