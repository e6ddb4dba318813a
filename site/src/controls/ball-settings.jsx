/** The sliders of the selected ball. */

import { batch, effect, signal } from "@preact/signals";
import { stable } from "../lib/reactive.js";
import { ballNow, limit, matters } from "../state/ball-now.js";
import { caveats } from "../state/caveats.js";
import { tune } from "../state/contest.js";
import { apply, propose, retune, scenesOpened } from "../state/edits.js";
import { allowed, allows, isFree } from "../state/locks.js";
import { giveOwnStart } from "../state/race.js";
import { selectedBall, selectedControls } from "../state/scene.js";
import { keepSelection } from "../state/winner.js";
import { revealPanel } from "../views/panels/panels.jsx";
import { LinkButton } from "../widgets/basics.jsx";
import { BestByTheory } from "../widgets/best-by-theory.jsx";
import { Field, Problem, SwitchField } from "../widgets/field.jsx";
import { nudged } from "../widgets/notches.js";
import { BatchFields } from "./batch.jsx";
import { ScheduleFields } from "./schedule.jsx";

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
  keepSelection();
  const value = nudged(control, Number(ballNow.value.settings[name]), direction);
  apply(retune(ballNow.value.number, { [name]: value }));
  return true;
}

/**
 * Settings that Python has yet to accept together, such as a c₁ above c₂. They stay in their fields,
 * and are tried again with the next one.
 */
const unaccepted = signal(/** @type {Settings} */ ({}));
const refusal = signal("");
const owner = stable(() => [selectedBall.value.number, selectedBall.value.method]);
/** The scene's own values of the settings that depend on a menu. */
const ownSettings = stable(() =>
  Object.entries(selectedControls.value).map(
    ([name, control]) => dependsOn(control) && ballNow.value.settings[name],
  ),
);

/** @param {Settings} settings */
async function proposeTogether(settings) {
  const tried = { ...unaccepted.value, ...settings };
  unaccepted.value = tried;
  const why = await propose(retune(ballNow.value.number, tried));
  if (unaccepted.value === tried) {
    batch(() => {
      refusal.value = why && `${why} Until then the ball keeps its earlier values.`;
      if (!why) unaccepted.value = {};
    });
  }
  return "";
}

/** @param {Control} control The result names the menu that decides whether it applies, or is "". */
const dependsOn = (control) => (control.widget === "slider" && control.onlyWith?.[0]) || "";

// Undo, a link or another ball puts the scene's own values back.
effect(() => {
  owner.value;
  scenesOpened.value;
  ownSettings.value;
  unaccepted.value = {};
  refusal.value = "";
});

/** @param {{ name: string, control: Control }} props */
function Setting({ name, control }) {
  const ball = ballNow.value;
  const edit = (/** @type {any} */ value) => retune(ball.number, { [name]: value });
  const isTied =
    dependsOn(control) || Object.values(selectedControls.value).some((c) => dependsOn(c) === name);
  return (
    <div
      class={dependsOn(control) ? "governed" : undefined}
      hidden={!matters(control, unaccepted.value)}
    >
      <Field
        control={control}
        value={{ ...ball.settings, ...unaccepted.value }[name] ?? control.suggested}
        disabled={!allows(name) && !isFree(ball)}
        propose={(value) => (isTied ? proposeTogether({ [name]: value }) : propose(edit(value)))}
        set={isTied ? undefined : (value) => apply(edit(value))}
        // Only its own code knows which values a visitor's method accepts.
        mayRefuse={ball.code !== undefined}
        tick={name === "lr" ? limitTick() : null}
      />
    </div>
  );
}

function tuneBySearch() {
  revealPanel("contest");
  tune([selectedBall.value]);
}

/** Whether More is open, which outlasts the selection of another ball. */
const showsMore = signal(false);

export function BallSettings() {
  const controls = selectedControls.value;
  /** @param {boolean} folded A setting that depends on a menu is folded only if that menu is. */
  const settings = (folded) =>
    Object.entries(controls)
      .filter(([, control]) => Boolean((controls[dependsOn(control)] ?? control).folded) === folded)
      .map(([name, control]) => <Setting key={name} name={name} control={control} />);
  return (
    <>
      <div class="fields main-settings">{settings(false)}</div>
      <BatchFields />
      <Problem>{refusal.value}</Problem>
      {caveats.value.length > 0 && <p class="aside caveats">{caveats.value.join(" ")}</p>}
      <details
        class="more"
        open={showsMore.value}
        onToggle={(event) => (showsMore.value = event.currentTarget.open)}
      >
        <summary>
          More<span class="visually-hidden"> for this ball</span>
        </summary>
        <div class="actions">
          <BestByTheory />
          <LinkButton onClick={tuneBySearch}>Tune by search</LinkButton>
          <LinkButton class="link shows-code" onClick={() => revealPanel("code")}>
            Show code
          </LinkButton>
        </div>
        <div class="fields">{settings(true)}</div>
        <ScheduleFields />
        <SwitchField
          label="Give this ball its own start"
          value={selectedBall.value.start !== null}
          set={(on) => apply(giveOwnStart(on))}
          disabled={allowed.value !== null}
        />
      </details>
    </>
  );
}
