/** The self-checks: their list, their badge, and the alarm if one fails. */

import { computed, signal, useSignalEffect } from "@preact/signals";
import { render } from "preact";
import { reducedMotion } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { byId } from "../../lib/dom.js";
import { after } from "../../lib/reactive.js";
import { PRIORITY, python, query } from "../../python/ask.js";
import { recording } from "../../python/recording.js";
import { Button } from "../../widgets/basics.jsx";

/** The checks finish too fast to be seen, so their ticks appear one by one. */
const TICK_MS = 260;
const MARKS = { waiting: "○", running: "…", passed: "✓", failed: "✗" };

const answer = query("checks.run", () => ({ recording }), { priority: PRIORITY.checks });
const results = computed(() => answer.value.value?.results ?? []);
const running = computed(() => python.health.value.state === "ready");

const total = catalog.checks.length;
const passed = computed(() => results.value.filter((result) => result.passed).length);
const failed = computed(() => (answer.value.done ? total : results.value.length) - passed.value);
const leading = catalog.checks.filter(({ leads }) => leads);

/** How many of the leading checks have had their turn to tick. */
const ticked = signal(0);

/** @param {string} name */
const resultOf = (name) => results.value.find((result) => result.name === name);

/** @param {{ check: (typeof catalog.checks)[number] }} props */
function Check({ check }) {
  const found = resultOf(check.name);
  const waitsItsTurn =
    found?.passed && leading.indexOf(check) >= ticked.value && !reducedMotion.value;
  const result = waitsItsTurn ? undefined : found;
  const refusal = answer.value.error?.message;
  const pending = running.value ? "running" : "waiting";
  const state = result?.passed ? "passed" : result || refusal ? "failed" : pending;
  return (
    <li class={state}>
      <details name="check">
        <summary>
          <span class="mark" role="img" aria-label={state}>
            {MARKS[state]}
          </span>
          <span>{check.claim}</span>
          <span class="error">{result && (result.passed ? result.error : "FAILED")}</span>
        </summary>
        <div class="method">
          <p>
            {result
              ? `${result.detail[0].toUpperCase()}${result.detail.slice(1)}. Measured ${result.measured}, expected ${result.expected}; tolerance ${result.tolerance}.`
              : (refusal ?? "It runs as soon as Python is ready.")}
          </p>
          {check.link && <a href={`${check.link}&play`}>Play it on the stage</a>}
        </div>
      </details>
    </li>
  );
}

/** @param {{ checks: typeof catalog.checks }} props */
const List = ({ checks }) => (
  <ul class="checks">
    {checks.map((check) => (
      <Check key={check.name} check={check} />
    ))}
  </ul>
);

export function Checks() {
  useSignalEffect(() => {
    if (resultOf(leading[ticked.value]?.name)) return after(TICK_MS, () => (ticked.value += 1));
  });
  const failures = catalog.checks.filter(({ name }) => resultOf(name)?.passed === false);
  const first = [...new Set([...failures, ...leading])];
  const others = catalog.checks.filter((check) => !first.includes(check));
  return (
    <>
      <p class="checks-head caption">
        <span>Tested in your browser, on every visit</span>
        <span>error</span>
      </p>
      <List checks={first} />
      <details class="more-checks">
        <summary>{others.length} more checks</summary>
        <List checks={others} />
      </details>
    </>
  );
}

export const ChecksAlarm = () => (
  <p id="checks-alarm" class="banner alarm" role="alert" hidden={!failed.value}>
    {failed.value > 0 &&
      `${failed.value} of ${total} self-checks failed in this browser. Do not trust its results.`}
  </p>
);

/** @param {{ onClick: () => void }} props */
function Badge({ onClick }) {
  const state = failed.value ? "failed" : answer.value.done ? "passed" : "";
  const progress = running.value ? "Checks running" : "Checks waiting";
  return (
    <Button id="checks-badge" class="badge" data-state={state} onClick={onClick}>
      {state ? `${passed.value} of ${total} checks passed` : progress}
    </Button>
  );
}

/** @param {() => void} showChecks */
export function mountBadge(showChecks) {
  render(<Badge onClick={showChecks} />, byId("checks-summary"));
}
