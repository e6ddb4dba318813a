/** Typing the start: a box for each of a few variables, or one box for a list of many. */

import { batch, computed } from "@preact/signals";
import { el } from "../lib/dom.js";
import { readNumber } from "../lib/numbers.js";
import { watch } from "../lib/reactive.js";
import { holds } from "../lib/windows.js";
import { apply, moveStart } from "../state/edits.js";
import { selectedBall, startOf } from "../state/scene.js";
import { frameStarts, lookAt, viewport } from "../state/views.js";
import { complaintsAbout, labelled, numberField } from "../widgets/fields.js";

/** @import { Point } from "../types.js" */

const MOST_BOXES = 6;

const start = computed(() => startOf(selectedBall.value));

/** @param {Point} point The view moves to show it. The landscape stays as it is. */
export function startAt(point) {
  batch(() => {
    const isInView = holds(viewport.value, [point]);
    apply(moveStart(point));
    if (isInView) frameStarts();
    else lookAt(null);
  });
  return "";
}

/**
 * Read a list as Python, MATLAB or a spreadsheet gives it, or one number for every variable.
 * @param {string} text
 * @param {number} count
 * @returns {Point | string} The point, or what is wrong with the text.
 */
function readPoint(text, count) {
  const bare = text.replace(/^[\w\s.=]*[[({]|[[\](){}]/g, " ").trim();
  // A comma between digits is a decimal one, where something else parts the numbers.
  const readings = [/[\s;]*,?[\s;]+|,$/, /[\s,;]+/].map((gap) => bare.split(gap).filter(Boolean));
  const entries = readings.find(({ length }) => length === count) ?? readings[0];
  const isOne = entries.length === 1 && readings[1].length <= 2;
  if (!isOne && entries.length !== count) {
    return `Type ${count} numbers, or one for all. This has ${readings[1].length}.`;
  }
  const numbers = entries.map((entry) => readNumber(entry, false));
  const bad = numbers.findIndex((number) => typeof number === "string");
  if (bad >= 0) return `“${entries[bad].slice(0, 20)}” cannot be read. ${numbers[bad]}`;
  return Array.from({ length: count }, (_, i) => Number(numbers[isOne ? 0 : i]));
}

/** @param {string[]} names */
function listField(names) {
  // A one-line box would join the lines of a pasted column.
  const box = el("textarea", { rows: 2, spellcheck: false, enterKeyHint: "done" });
  const { problem, complain } = complaintsAbout(box);
  watch(() => {
    box.value = (new Set(start.value).size > 1 ? start.value : start.value.slice(0, 1)).join(", ");
    complain("");
  });
  box.onchange = () => {
    const point = readPoint(box.value, names.length);
    complain(typeof point === "string" ? point : startAt(point));
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    box.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const label = `start ${names[0]} … ${names.at(-1)}: a list, or one number for all`;
  return labelled(label, box, "list", problem);
}

/** @param {string[]} names */
export function startFields(names) {
  if (names.length > MOST_BOXES) return [listField(names)];
  return names.map((name, axis) =>
    numberField(
      `start ${name}`,
      {
        value: () => start.value[axis] ?? null,
        propose: async (value) => startAt(start.value.with(axis, value)),
      },
      { signed: true },
    ),
  );
}
