/** "Compare with…": the step at which the visitor's method first differs from a built-in one, and why. */

import { computed, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { catalog } from "../../lib/catalog.js";
import { useOwned } from "../../lib/hooks.js";
import { whole } from "../../lib/numbers.js";
import { matches } from "../../lib/reactive.js";
import { moveTo } from "../../state/playback.js";
import { hasRoom, raceBeside } from "../../state/race.js";
import { aboutSelectedBall, selectedRunner } from "../../state/runs.js";
import { scene, selectedBall } from "../../state/scene.js";
import { FactTable, LinkButton } from "../../widgets/basics.jsx";

/** The method chosen for each ball. */
const choices = signal(/** @type {Record<number, string>} */ ({}));
const chosen = computed(() => choices.value[selectedBall.value.number] ?? "");

/** @param {import("../../types.js").Parting} parting */
function Findings({ step, verdict, cause, variables, positions, notes, rival }) {
  const { title } = catalog.methods[chosen.value];
  const { start, batch, shuffle } = selectedBall.value;
  // The comparison follows the visitor's settings, but a ball that raced beside theirs does not.
  const isRacing = scene.value.balls.some((ball) =>
    matches(ball, { ...rival, start, batch, shuffle, number: ball.number }),
  );
  return (
    <>
      <p>
        <strong>{verdict}</strong> {cause}
      </p>
      {step !== null && (
        <FactTable
          headings={["", ...variables]}
          rows={positions.map((position, i) => [i ? title : "Yours", ...position])}
        />
      )}
      {notes.map((note) => (
        <p class="aside">{note}</p>
      ))}
      {step !== null && (
        <LinkButton onClick={() => moveTo(step)}>Show step {whole(step)}</LinkButton>
      )}
      {!isRacing && (
        <p class="aside">
          This is {title} at your settings, which is not on the map.{" "}
          {hasRoom.value && (
            <LinkButton onClick={() => raceBeside(selectedBall.value, rival)}>Race it</LinkButton>
          )}
        </p>
      )}
    </>
  );
}

/**
 * @param {object} props
 * @param {{ value: boolean }} props.isEdited Whether the editor shows other code than the ball runs.
 * @param {() => unknown} props.run Runs the code in the editor.
 */
export function Comparison({ isEdited, run }) {
  const answer = useOwned(() =>
    aboutSelectedBall("slips.compare", () => {
      const isDue = selectedBall.value.code !== undefined && !isEdited.value && chosen.value !== "";
      return isDue && { method: chosen.value };
    }),
  );
  const { value, error, current, done } = answer.value;
  const parting = current ? value : null;

  const jumpIsDue = useRef(false);
  function compare() {
    jumpIsDue.current = true;
    if (isEdited.value) run();
  }
  useLayoutEffect(() => {
    if (!jumpIsDue.current || !parting || !done) return;
    jumpIsDue.current = false;
    raceBeside(selectedBall.value, parting.rival);
    if (parting.step !== null) moveTo(parting.step);
  });

  const waiting = isEdited.value ? (
    <>
      <p>The code has changed since it was run.</p>
      <LinkButton onClick={compare}>Run and compare</LinkButton>
    </>
  ) : (
    (error?.message ?? "Comparing…")
  );
  // Hidden while code from elsewhere waits, so that the menu never takes the place of its Run.
  return (
    <div class="code" hidden={selectedRunner.value.error !== ""}>
      <select
        aria-label="Compare with"
        value={chosen.value}
        onChange={({ currentTarget: { value: method } }) => {
          if (method) compare();
          choices.value = { ...choices.value, [selectedBall.value.number]: method };
        }}
      >
        <option value="">Compare with…</option>
        {Object.entries(catalog.methods).map(([name, { title }]) => (
          <option value={name}>Compare with {title}</option>
        ))}
      </select>
      <div
        class={parting?.step === null ? "parting agrees" : "parting"}
        role="status"
        hidden={!chosen.value}
      >
        {parting ? <Findings {...parting} /> : waiting}
      </div>
    </div>
  );
}
