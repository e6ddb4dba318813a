/** The sliders of the selected ball. */

import { batch, signal } from "@preact/signals";
import { button, el, problemLine, setText } from "../lib/dom.js";
import { hideWhile, rebuild, stable, watch } from "../lib/reactive.js";
import { ballNow, limit, matters } from "../state/ball-now.js";
import { caveats } from "../state/caveats.js";
import { tune } from "../state/contest.js";
import { apply, propose, retune, scenesOpened } from "../state/edits.js";
import { giveOwnStart } from "../state/race.js";
import { selectedBall, selectedControls } from "../state/scene.js";
import { revealPanel } from "../views/panels/panels.jsx";
import { bestByTheory } from "../widgets/best-by-theory.js";
import { fieldFor, switchField } from "../widgets/fields.js";
import { nudged } from "../widgets/notches.js";
import { scheduleFields } from "./schedule.js";

/** @import { Control, Settings } from "../types.js" */

function limitTick() {
  const known = limit.value;
  return known?.lr ? { at: known.lr, text: known.exact ? "stability limit" : "local limit" } : null;
}

/**
 * Press − or + on the first of these settings that the selected ball has.
 * @param {string[]} names
 * @param {number} direction
 * @returns {boolean} Whether it has one.
 */
export function nudgeSetting(names, direction) {
  const name = names.find((candidate) => candidate in selectedControls.value) ?? "";
  const control = selectedControls.value[name];
  if (control?.widget !== "slider") return false;
  const value = nudged(control, Number(ballNow.value.settings[name]), direction);
  apply(retune(ballNow.value.number, { [name]: value }));
  return true;
}

/**
 * Settings that Python has yet to accept together, such as a c₁ above c₂. They stay in their fields,
 * and are tried again with the next one.
 */
const held = signal(/** @type {Settings} */ ({}));
const refusal = signal("");
const owner = stable(() => [selectedBall.value.number, selectedBall.value.method]);
/** The scene's own values of the settings that a choice governs. */
const ownSettings = stable(() =>
  Object.entries(selectedControls.value).map(
    ([name, control]) => governor(control) && ballNow.value.settings[name],
  ),
);

/** @param {Settings} settings */
async function proposeTogether(settings) {
  const tried = { ...held.value, ...settings };
  held.value = tried;
  const why = await propose(retune(ballNow.value.number, tried));
  if (held.value === tried) {
    batch(() => {
      refusal.value = why && `${why} Until then the ball keeps its earlier values.`;
      if (!why) held.value = {};
    });
  }
  return "";
}

/** @param {Control} control The choice under which alone it matters, if there is one. */
const governor = (control) => (control.widget === "slider" && control.onlyWith?.[0]) || "";

/** @param {[string, Control]} setting */
function settingField([name, control]) {
  const edit = (/** @type {any} */ value) => retune(ballNow.value.number, { [name]: value });
  const value = () => ({ ...ballNow.value.settings, ...held.value })[name] ?? control.suggested;
  const isTied =
    governor(control) || Object.values(selectedControls.value).some((c) => governor(c) === name);
  /** @type {() => any} Until the field is replaced, another method may lack this setting. */
  const current = () =>
    selectedControls.value[name]?.widget === "slider" ? selectedControls.value[name] : control;
  const field = fieldFor(
    control,
    isTied
      ? { value, current, propose: (given) => proposeTogether({ [name]: given }) }
      : {
          value,
          current,
          set: (given) => apply(edit(given)),
          propose: (given) => propose(edit(given)),
          // Only its own code knows which values a visitor's method accepts.
          mayRefuse: () => ballNow.value.code !== undefined,
          tick: name === "lr" ? limitTick : undefined,
        },
  );
  field.dataset.setting = name;
  field.classList.toggle("governed", governor(control) !== "");
  hideWhile(field, () => !matters(control, held.value));
  return field;
}

function remarks() {
  const problem = problemLine();
  const asides = el("p", { className: "aside caveats" });
  // Undo, a link or another ball puts the scene's own values back.
  watch(() => {
    owner.value;
    scenesOpened.value;
    ownSettings.value;
    held.value = {};
    refusal.value = "";
  });
  watch(() => {
    setText(problem, refusal.value);
    setText(asides, caveats.value.join(" "));
    asides.hidden = caveats.value.length === 0;
  });
  return [problem, asides];
}

export function ballSettings() {
  const plain = el("div", { className: "fields main-settings" });
  const folded = el("div", { className: "fields" });
  // A new range alone leaves the fields in place, since one may be in the visitor's hand.
  const apartFromRange = { low: 0, high: 0, step: 0, nudge: 0, suggested: 0 };
  rebuild(
    () =>
      Object.entries(selectedControls.value).map(([name, c]) => [
        name,
        { ...c, ...apartFromRange },
      ]),
    () => {
      const described = selectedControls.value;
      const all = Object.entries(described);
      // What a choice in plain sight brings with it is in plain sight too.
      const isFolded = (/** @type {[string, Control]} */ [, control]) =>
        (described[governor(control)] ?? control).folded;
      plain.replaceChildren(...all.filter((one) => !isFolded(one)).map(settingField));
      folded.replaceChildren(...all.filter(isFolded).map(settingField));
    },
  );
  const ownStart = switchField(
    "Give this ball its own start",
    () => selectedBall.value.start !== null,
    (on) => apply(giveOwnStart(on)),
  );
  const actions = el(
    "div",
    { className: "actions" },
    bestByTheory(),
    button(
      "Tune by search",
      () => {
        revealPanel("contest");
        tune([selectedBall.value]);
      },
      { className: "link" },
    ),
    button("Show code", () => revealPanel("code"), { className: "link shows-code" }),
  );
  const more = el(
    "details",
    { className: "more" },
    el("summary", {}, "More", el("span", { className: "visually-hidden" }, " for this ball")),
    actions,
    folded,
    ...scheduleFields(),
    ownStart,
  );
  return [plain, ...remarks(), more];
}
