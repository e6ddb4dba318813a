/** The sentences under the picture, and the remedy that they offer. */

import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { ballColor, isWide } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { whole } from "../lib/numbers.js";
import { after, stable } from "../lib/reactive.js";
import { python } from "../python/ask.js";
import { codeOf } from "../python/trust.js";
import { place } from "../state/deck-place.js";
import { adopt, propose, switchMethod } from "../state/edits.js";
import { allowed, goalVerdict } from "../state/locks.js";
import { canPlace } from "../state/plane.js";
import { awaitsPython, cursor, ended, endingShown, playing, step } from "../state/playback.js";
import { runners, selectedRunner } from "../state/runs.js";
import { isRacing, landscapeInfo, nameOf, refusalOfMethod, scene } from "../state/scene.js";
import { raceNote, standingShown } from "../state/standings.js";
import { enlargedPanel, hasPlaced, layer, soloed, unit } from "../state/views.js";
import { legend } from "../views/layers.jsx";
import { revealPanel } from "../views/panels/panels.jsx";
import { LinkButton } from "../widgets/basics.jsx";
import { Goal, isPlayed } from "./goal.jsx";
import { UsualStart } from "./start.jsx";

/** @import { Runner } from "../state/runs.js" */

/** @param {Runner} runner */
const runsCode = ({ ball }) => codeOf({ ...scene.value, balls: [ball] }).length > 0;

/**
 * How a ball is doing, in words that follow its name.
 * @param {Runner} runner
 */
function stateOf(runner) {
  const isOwn = runsCode(runner);
  if (runner.functionError) return "the function failed";
  if (runner.codeFailed) return "its code failed";
  if (refusalOfMethod(runner.ball.method) || (isOwn && runner.error && !runner.waits))
    return "not suited to this problem";
  if (isOwn && !runner.current && python.sandboxIsStarting.value) return "starting the sandbox";
  if (runner.error) return runner.error;
  const ending = endingShown(runner);
  if (ending)
    return ending.sentence + (unit.value === "step" ? "" : ` (${ending.spent[unit.value]})`);
  if (awaitsPython.value) {
    const hasRunOut = runner.recorded && runner.current;
    return hasRunOut ? "the recording ends here. Waiting for Python" : "waiting for Python";
  }
  if (ended.value) return "working it out";
  if (playing.value) return "rolling";
  if (cursor.value > 0) return "paused";
  return scene.value === catalog.scene ? "ready. Press Go to roll the ball" : "ready";
}

/** @param {Runner} runner */
function named(runner) {
  return `${nameOf(runner.ball, step.value)}: ${stateOf(runner)}`;
}

/** The selected ball's standing, unless it is shown alone. */
const standing = computed(() =>
  soloed.value ? null : standingShown(selectedRunner.value.ball.number),
);

const note = computed(() => (standing.value ? raceNote.value : ""));

/** `spoken` is for screen readers only, since the ball's card already shows it. */
function headline() {
  const runner = selectedRunner.value;
  if (standing.value) {
    const { winner, own } = standing.value;
    return { spoken: `${named(runner)}. `, main: own ? `${winner}. ` : winner, own };
  }
  if (isRacing.value) return { spoken: "", main: named(runner), own: "" };
  return { spoken: `${nameOf(runner.ball, step.value)}: `, main: stateOf(runner), own: "" };
}

/** @param {Runner} runner */
function advice(runner) {
  if (refusalOfMethod(runner.ball.method)) return refusalOfMethod(runner.ball.method);
  if (runner.waits) return "Code from a link or a file never runs by itself. Read it first.";
  if (runner.error && runsCode(runner)) return runner.error;
  const ending = endingShown(runner);
  // An explanation may name the settings that a task asks for.
  const sentences = [allowed.value ? goalVerdict.value : ending?.explanation];
  if (runner.run?.shifted.subarray(0, step.value + 1).includes(1)) {
    sentences.push("A diamond marks each shifted step.");
  }
  const change = runner.ball.changes.findLast((made) => made.step <= step.value);
  if (change && !ending) {
    sentences.push(
      `A setting changed after step ${whole(change.step)}. Reset starts afresh with it.`,
    );
  }
  if (scene.value === catalog.scene && playing.value && !ending)
    sentences.push("Watch the zigzag.");
  return sentences.filter(Boolean).join(" ");
}

/**
 * Return the action to offer for the selected ball's result or error, if there is one.
 * @returns {{ label: string, take: () => unknown } | undefined}
 */
function remedyOf() {
  const { ball, error, waits, functionError } = selectedRunner.value;
  const instead = refusalOfMethod(ball.method) && landscapeInfo.value.racers[0];
  // In a task, the method may be locked, and a remedy would give the answer away.
  if (instead && !allowed.value) {
    return {
      label: `Switch to ${catalog.methods[instead].title}`,
      take: () => switchMethod(ball.number, instead),
    };
  }
  const remedy = endingShown(selectedRunner.value)?.remedy;
  if (remedy && !allowed.value) {
    return {
      label: remedy.label,
      take: () => propose(adopt(ball.number, remedy.settings, remedy.scene, remedy.method)),
    };
  }
  if (functionError || (waits && scene.value.landscape.source !== undefined))
    return { label: "Go to the code", take: () => revealPanel("function") };
  if (ball.code !== undefined && error)
    return { label: "Go to the code", take: () => revealPanel("code") };
}

/** Stable, so that the verdict is not rendered again at every frame of the playback. */
const words = stable(() => ({
  ...headline(),
  advice: advice(selectedRunner.value),
  remedy: remedyOf()?.label,
  invitesTap:
    canPlace.value &&
    ["map", "curve"].includes(layer.value) &&
    !hasPlaced.value &&
    step.value === 0,
}));

function Verdict() {
  const { spoken, main, own, advice, remedy, invitesTap } = words.value;
  // A symbol, such as f, keeps its case.
  const isSentence = !isRacing.value && /^[a-z]{2}/.test(main);
  return (
    <>
      <p id="status" class="status">
        <span class="visually-hidden">{spoken}</span>
        <span class={isSentence ? "main sentence" : "main"}>{main}</span>
        <span class="own" style={{ color: ballColor(selectedRunner.value.ball.number) }}>
          {own}
        </span>
      </p>
      {!isWide.value && <Goal />}
      <p class="advice">
        <span id="advice">{advice}</span>{" "}
        <LinkButton
          id="remedy"
          class="link inline"
          hidden={!remedy}
          onClick={() => remedyOf()?.take()}
        >
          {remedy}
        </LinkButton>{" "}
        <span id="race-note">{note.value}</span>{" "}
        {hasPlaced.value && !isPlayed.value && !place.value && <UsualStart />}
      </p>
      <p id="hint" class="aside hint" hidden={!invitesTap}>
        Tap the picture to place the ball.
      </p>
      <p id="legend" class="aside">
        {!enlargedPanel.value && legend}
      </p>
    </>
  );
}

export function mountVerdict() {
  render(<Verdict />, byId("verdict"));
  const announce = (text = "") => {
    byId("announcer").textContent = text;
  };
  // A screen reader hears the results once a drag has come to rest, and never the steps.
  effect(() => {
    if (!ended.value) return announce();
    const { winner, own } = standing.value ?? {};
    const reason = `${advice(selectedRunner.value)} ${note.value}`.trim();
    const results = [winner, own, ...runners.value.map(named), reason].filter(Boolean).join(". ");
    return after(400, () => announce(results));
  });
}
