/** One card for each ball. The selected one holds the sliders. */

import { signal, useComputed } from "@preact/signals";
import { render } from "preact";
import { ballColor } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { figure, whole } from "../lib/numbers.js";
import { switchMethod } from "../state/edits.js";
import { allowed, allows } from "../state/locks.js";
import { notice } from "../state/notice.js";
import { followOwnBalls } from "../state/own.js";
import { endingShown, step } from "../state/playback.js";
import { addBall, hasRoom, raceAll, removeBall } from "../state/race.js";
import { runners } from "../state/runs.js";
import {
  controlsOf,
  frozenAt,
  isRacing,
  landscapeInfo,
  nameOf,
  OWN,
  RECORDED,
  refusalOfMethod,
  scene,
  selectedBall,
  selectedNumber,
} from "../state/scene.js";
import { standingShown } from "../state/standings.js";
import { soloed, unit } from "../state/views.js";
import { followWinner, keepSelection } from "../state/winner.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { lazy } from "../widgets/lazy.jsx";
import { BallSettings } from "./ball-settings.jsx";

/** @import { Ball } from "../types.js" */

const RecordedPath = lazy(async () => (await import("./recorded.jsx")).RecordedPath);
const asksForPath = signal(false);
const offersPath = () => hasRoom.value && allowed.value === null;

const MOST_CHANGES_NAMED = 2;
const METHODS = Object.entries(catalog.methods);

/**
 * Summarize a ball's main settings, for a card whose sliders are hidden.
 * @param {Ball} ball
 */
function mainSettings(ball) {
  const { settings, schedule, batch, shuffle } = ball;
  return Object.entries(controlsOf(ball))
    .flatMap(([name, control]) => {
      if (control.widget !== "slider" || control.folded || !settings[name]) return [];
      const from = name === "lr" && schedule ? [schedule.warmup ? "up\u00a0to" : "from"] : [];
      return [control.symbol || name, ...from, figure(Number(settings[name]))].join("\u00a0");
    })
    .concat(batch ? [`batch\u00a0${whole(batch)}${shuffle ? " shuffled" : ""}`] : [])
    .join(", ");
}

/**
 * Name a ball's mid-run changes, such as "β 0.8 from step 12".
 * @param {Ball} ball
 */
function changesText(ball) {
  const controls = controlsOf(ball);
  const named = ball.changes.slice(-MOST_CHANGES_NAMED).map(({ step, settings }) => {
    const values = Object.entries(settings).map(([name, value]) => {
      const control = controls[name];
      if (control?.widget === "slider") return `${control.symbol || name} ${figure(Number(value))}`;
      const option = control?.options.find((one) => one.value === value);
      return `${name} ${option?.label || (typeof value === "boolean" ? ["off", "on"][+value] : value)}`;
    });
    return `${values.join(", ")} from step ${whole(step)}`;
  });
  const earlier = ball.changes.length - named.length;
  return [...named, ...(earlier ? [`${whole(earlier)} earlier`] : [])].join("; ");
}

/** @param {{ ball: Ball }} props */
function MethodMenu({ ball }) {
  /** @param {HTMLSelectElement} menu A refused method can be picked: a phone has no other way to ask why. */
  function choose(menu) {
    const refusal = refusalOfMethod(menu.value);
    if (menu.value === RECORDED) asksForPath.value = true;
    else if (refusal) notice.value = refusal;
    else return switchMethod(ball.number, menu.value);
    menu.value = ball.method;
  }
  const offered = METHODS.filter(
    ([name]) => name === ball.method || landscapeInfo.value.offered.includes(name),
  );
  return (
    <select
      aria-label="Method"
      value={ball.method}
      disabled={!allows("method")}
      onChange={(event) => choose(event.currentTarget)}
      // A click leaves the focus on this invisible menu, which must not swallow the shortcuts.
      onPointerDown={(event) => event.currentTarget.toggleAttribute("data-clicked", true)}
      onBlur={(event) => event.currentTarget.removeAttribute("data-clicked")}
    >
      {[...new Set(offered.map(([, method]) => method.family))].map((family) => (
        <optgroup key={family} label={family}>
          {offered
            .filter(([, method]) => method.family === family)
            .map(([name, { title }]) => (
              <option key={name} value={name}>
                {refusalOfMethod(name) ? `${title} (not here)` : title}
              </option>
            ))}
        </optgroup>
      ))}
      {ball.method === OWN && <option value={OWN}>Own code</option>}
      {offersPath() && <option value={RECORDED}>Add a recorded path…</option>}
    </select>
  );
}

/**
 * What a card says of its ball at the timeline's step.
 * @param {number} number
 */
function summaryOf(number) {
  const runner = runners.value.find(({ ball }) => ball.number === number) ?? runners.value[0];
  const { ball, error, waits, codeFailed } = runner;
  const [ending, standing] = [endingShown(runner), standingShown(number)];
  const isCosted = unit.value !== "step" && ending?.status === "arrived";
  const result = standing?.result ?? (isCosted ? ending.spent[unit.value] : ending?.brief);
  const fault = codeFailed ? "failed" : "refused";
  const details = [
    changesText(ball),
    ball !== selectedBall.value && mainSettings(frozenAt(ball, step.value)),
    // At one gradient a step, the steps say it all.
    ending?.finish?.extras.length && ending.evaluations,
  ];
  return {
    name: nameOf(ball, step.value),
    place: standing?.ordinal ?? "",
    hasWon: standing?.place === 1,
    result: error ? (waits ? "waits for Run" : fault) : (result ?? ""),
    details: details.filter(Boolean).join(" · "),
  };
}

/** @param {{ number: number, isSelected: boolean }} props */
function Summary({ number, isSelected }) {
  // As text, so that the card is not rendered again at every step of the playback.
  const text = useComputed(() => JSON.stringify(summaryOf(number))).value;
  const { name, place, hasWon, result, details } = /** @type {ReturnType<typeof summaryOf>} */ (
    JSON.parse(text)
  );
  /** @param {MouseEvent} event */
  function select({ detail: clicks }) {
    selectedNumber.value = number;
    // Selecting removes the button, so the keyboard's focus moves to the menu.
    if (!clicks) setTimeout(() => byId("balls").querySelector("select")?.focus());
  }
  return (
    <>
      <span class="dot">{isRacing.value && number}</span>
      <span class="name">{name}</span>
      <span class="line">
        <span class="cost">{details}</span>
        <span class={hasWon ? "place first" : "place"} hidden={!place}>
          {place}
        </span>
        <span class="result">{result}</span>
      </span>
      {!isSelected && <Button aria-label={`Select ball ${number}, ${name}`} onClick={select} />}
    </>
  );
}

/** @param {{ ball: Ball }} props */
function Card({ ball }) {
  const isSelected = ball === selectedBall.value;
  const alone = "Show this ball alone";
  return (
    <div
      class={isSelected ? "ball selected" : "ball"}
      style={{ "--accent": ballColor(ball.number) }}
      onInputCapture={keepSelection}
      onClickCapture={keepSelection}
    >
      {/* The menu or the button lies invisibly over the name, which can differ from the method's. */}
      <div class="title">
        <Summary number={ball.number} isSelected={isSelected} />
        {isSelected && !ball.path && <MethodMenu ball={ball} />}
      </div>
      {isSelected && isRacing.value && (
        <Button
          class="alone"
          aria-label={alone}
          title={alone}
          aria-pressed={soloed.value}
          onClick={() => (soloed.value = !soloed.value)}
        >
          Alone
        </Button>
      )}
      {isSelected && !ball.path && <BallSettings />}
      {isSelected && ball.path && (
        <p class="aside">{whole(ball.path.length)} positions, replayed as they were recorded.</p>
      )}
    </div>
  );
}

const Cards = () => scene.value.balls.map((ball) => <Card key={ball.number} ball={ball} />);

function Actions() {
  const { number } = selectedBall.value;
  const { racers } = landscapeInfo.value;
  function remove() {
    removeBall(number);
    if (!isRacing.value) byId("add-ball").focus({ preventScroll: true });
  }
  const isAsking = asksForPath.value && offersPath();
  function closePath() {
    asksForPath.value = false;
    byId("add-ball").focus({ preventScroll: true });
  }
  function race() {
    raceAll();
    followWinner();
  }
  return (
    <>
      <LinkButton id="add-ball" disabled={!hasRoom.value} onClick={addBall}>
        + Add a ball
      </LinkButton>
      {isRacing.value && (
        <LinkButton aria-label={`Remove ball ${number}`} onClick={remove}>
          − Remove
        </LinkButton>
      )}
      <LinkButton id="race-all" onClick={race}>
        {racers.length === 6 ? "Race six methods" : `Race ${racers.length} methods`}
      </LinkButton>
      {isAsking && <RecordedPath close={closePath} />}
    </>
  );
}

export function mountBalls() {
  followOwnBalls();
  render(<Cards />, byId("balls"));
  render(<Actions />, byId("race-actions"));
}
