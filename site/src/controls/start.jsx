/** Typing the start: a box for each of a few variables, or one box for a list of many. */

import { batch, computed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { readNumber } from "../lib/numbers.js";
import { same } from "../lib/reactive.js";
import { holds } from "../lib/windows.js";
import { apply, moveStart } from "../state/edits.js";
import { allows } from "../state/locks.js";
import { landscapeInfo, selectedBall, startOf } from "../state/scene.js";
import { frameStarts, lookAt, viewport } from "../state/views.js";
import { LinkButton } from "../widgets/basics.jsx";
import { Labelled, NumberField, Problem } from "../widgets/field.jsx";

/** @import { Point } from "../types.js" */

const MOST_BOXES = 6;

const start = computed(() => startOf(selectedBall.value));

/** @param {Point} point The view moves to show it. The landscape stays as it is. */
function startAt(point) {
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
  // A comma between digits is a decimal one, where something else separates the numbers.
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

/** @param {{ names: string[] }} props */
function StartList({ names }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const problem = useSignal("");
  const text = (new Set(start.value).size > 1 ? start.value : start.value.slice(0, 1)).join(", ");
  useLayoutEffect(() => {
    if (box.current) box.current.value = text;
    problem.value = "";
  }, [text]);
  function submit() {
    const point = readPoint(box.current?.value ?? "", names.length);
    problem.value = typeof point === "string" ? point : startAt(point);
  }
  /** @param {KeyboardEvent} event */
  function submitOnEnter(event) {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    event.target?.dispatchEvent(new Event("change", { bubbles: true }));
  }
  const message = problem.value;
  return (
    <Labelled
      class="list"
      label={`start ${names[0]} … ${names.at(-1)}: a list, or one number for all`}
    >
      {(id) => (
        <>
          {/* A one-line box would join the lines of a pasted column. */}
          <textarea
            id={id}
            ref={box}
            rows={2}
            spellcheck={false}
            enterkeyhint="done"
            disabled={!allows("start")}
            aria-invalid={Boolean(message)}
            aria-describedby={`${id}-problem`}
            onChange={submit}
            onKeyDown={submitOnEnter}
          />
          <Problem id={`${id}-problem`}>{message}</Problem>
        </>
      )}
    </Labelled>
  );
}

export function StartFields() {
  const { axes, box } = landscapeInfo.value;
  const disabled = !allows("start");
  return (
    <div id="start-fields" class="pair">
      {axes.length > MOST_BOXES ? (
        <StartList names={axes} />
      ) : (
        axes.map((name, axis) => (
          <NumberField
            key={name}
            label={`start ${name}`}
            value={start.value[axis] ?? null}
            signed
            disabled={disabled}
            propose={async (value) => startAt(start.value.with(axis, value))}
          />
        ))
      )}
      {box === "data" && (
        <LinkButton
          class="link zeros"
          disabled={disabled}
          onClick={() => startAt(axes.map(() => 0))}
        >
          Start at all zeros
        </LinkButton>
      )}
    </div>
  );
}

export function UsualStart() {
  const usual = landscapeInfo.value.start;
  if (same(start.value, usual) || !allows("start")) return null;
  return (
    <LinkButton class="link inline" onClick={() => startAt(usual)}>
      Back to the usual start
    </LinkButton>
  );
}
