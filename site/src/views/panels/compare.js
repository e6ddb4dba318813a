/** "Compare with…": where the visitor's method parts from a built-in one, and why. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { catalog } from "../../lib/catalog.js";
import { el, linkButton } from "../../lib/dom.js";
import { matches } from "../../lib/matching.js";
import { whole } from "../../lib/numbers.js";
import { moveTo } from "../../state/playback.js";
import { hasRoom, raceBeside } from "../../state/race.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { scene, selectedBall } from "../../state/scene.js";
import { table } from "../../widgets/pieces.js";

/**
 * @typedef {object} Parting
 * @property {number | null} step
 * @property {string} verdict
 * @property {string} cause
 * @property {string[]} variables The one or two in which the positions differ most.
 * @property {string[][]} positions The visitor's at that step, then the built-in method's.
 * @property {string[]} notes
 * @property {Parameters<typeof raceBeside>[1]} rival The built-in method at the same settings.
 */

/**
 * @param {Parting} parting
 * @param {string} title
 */
function told({ step, verdict, cause, variables, positions, notes }, title) {
  const words = el("p", {}, el("strong", {}, verdict), ` ${cause}`);
  const aside = notes.map((note) => el("p", { className: "aside" }, note));
  if (step === null) return [words, ...aside];
  const rows = positions.map((position, i) => [i ? title : "Yours", ...position]);
  const show = linkButton(`Show step ${whole(step)}`, () => moveTo(step));
  return [words, table(["", ...variables], rows), ...aside, el("div", {}, show)];
}

/**
 * The comparison follows the visitor's settings, but a ball that raced beside theirs does not.
 * @param {Parting} parting
 * @param {string} title
 */
function absence({ rival }, title) {
  const { start } = selectedBall.value;
  if (scene.value.balls.some((ball) => matches(ball, { ...rival, start, number: ball.number })))
    return [];
  const race = linkButton("Race it", () => raceBeside(selectedBall.value, rival));
  const words = `This is ${title} at your settings, which is not on the map. `;
  return [el("p", { className: "aside" }, words, hasRoom.value ? race : "")];
}

/**
 * @param {{ value: boolean }} isShown
 * @param {{ value: boolean }} isEdited Whether the editor shows other code than the ball runs.
 * @param {() => Promise<void>} run Runs the code in the editor.
 */
export function comparison(isShown, isEdited, run) {
  /** The method chosen for each ball. */
  const choices = signal(/** @type {Record<number, string>} */ ({}));
  const chosen = computed(() => choices.value[selectedBall.value.number] ?? "");
  const answer = aboutSelectedBall(
    "slips.compare",
    () => isShown.value && !isEdited.value && chosen.value !== "" && { method: chosen.value },
  );
  let jumpIsDue = false;

  const menu = el("select", { ariaLabel: "Compare with" }, new Option("Compare with…", ""));
  menu.append(
    ...Object.entries(catalog.methods).map(
      ([name, { title }]) => new Option(`Compare with ${title}`, name),
    ),
  );
  const compare = () => {
    jumpIsDue = true;
    if (isEdited.value) run();
  };
  // The menu is hidden while code from elsewhere waits, so this never takes the place of its Run.
  menu.onchange = () => {
    if (menu.value) compare();
    choices.value = { ...choices.value, [selectedBall.value.number]: menu.value };
  };
  const outdated = [
    el("p", {}, "The code has changed since it was run."),
    el("div", {}, linkButton("Run and compare", compare)),
  ];
  const result = el("div", { className: "parting", role: "status" });
  const failed = computed(() => selectedRunner.value.error !== "");
  const box = el("div", { className: "code" }, el("div", {}, menu), result);

  effect(() => {
    menu.value = chosen.value;
    box.hidden = failed.value;
    const { value, error, current, done } = answer.value;
    result.hidden = !chosen.value;
    result.classList.toggle("agrees", current && value?.step === null);
    if (isEdited.value) return result.replaceChildren(...outdated);
    if (!value || !current) return result.replaceChildren(error?.message ?? "Comparing…");
    const { title } = catalog.methods[chosen.value];
    result.replaceChildren(...told(value, title), ...absence(value, title));
    if (!jumpIsDue || !done) return;
    jumpIsDue = false;
    untracked(() => {
      raceBeside(selectedBall.value, value.rival);
      if (value.step !== null) moveTo(value.step);
    });
  });
  return box;
}
