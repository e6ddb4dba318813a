/** The sentences under the map. */

import { computed, effect } from "@preact/signals";
import { ballColor } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId, el, setText } from "../lib/dom.js";
import { figure, whole } from "../lib/numbers.js";
import { python } from "../python/ask.js";
import { adopt, propose, switchMethod } from "../state/edits.js";
import { allowed, goalVerdict } from "../state/locks.js";
import { awaitsPython, cursor, ended, endingShown, playing, step } from "../state/playback.js";
import { runners, selectedRunner } from "../state/runs.js";
import { isRacing, landscapeInfo, nameOf, refusalOfMethod, scene } from "../state/scene.js";
import { raceNote, standingShown } from "../state/standings.js";
import { embedded, soloed, unit } from "../state/views.js";
import { revealPanel } from "./panels/panels.jsx";

/** @import { Runner } from "../state/runs.js" */

/**
 * How a ball is doing, in words that follow its name.
 * @param {Runner} runner
 */
function stateOf(runner) {
  const isOwn = runner.ball.code !== undefined;
  if (runner.codeFailed) return "its code failed";
  if (refusalOfMethod(runner.ball.method) || (isOwn && runner.error && !runner.waits))
    return "not suited to this problem";
  if (isOwn && !runner.current && python.sandboxIsStarting.value) return "starting the sandbox";
  if (runner.error) return runner.error;
  const ending = endingShown(runner);
  if (ending) return ending.sentence + (unit.value === "evaluation" ? ` (${ending.spent})` : "");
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

/** What is left out for the eye, which has the ball's card, is still read aloud. */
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
  if (runner.error && runner.ball.code !== undefined) return runner.error;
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
  const hasSliders = embedded.value?.includes("sliders") ?? true;
  if (scene.value === catalog.scene && !allowed.value && hasSliders) {
    const challenge = "Then move the two sliders, and try to arrive in fewer steps.";
    if (playing.value && !ending) sentences.push("Watch the zigzag.");
    sentences.push(ending ? "Can you arrive sooner?" : challenge);
  }
  return sentences.filter(Boolean).join(" ");
}

function mountHeadline() {
  const [spoken, main, own] = ["visually-hidden", "main", "own"].map((className) =>
    el("span", { className }),
  );
  byId("status").replaceChildren(spoken, main, own);
  effect(() => {
    const parts = headline();
    setText(spoken, parts.spoken);
    setText(main, parts.main);
    setText(own, parts.own);
    own.style.color = ballColor(selectedRunner.value.ball.number);
    // A symbol, such as f, keeps its case.
    main.classList.toggle("sentence", !isRacing.value && /^[a-z]{2}/.test(parts.main));
  });
}

export function mountReport() {
  mountHeadline();
  const smallPrint = el("span", { id: "race-note" });
  byId("remedy").after(" ", smallPrint);
  effect(() => setText(smallPrint, note.value));

  effect(() => {
    const runner = selectedRunner.value;
    const loss = runner.run?.loss[Math.min(step.value, runner.run.steps)];
    const { sign } = landscapeInfo.value;
    // In a race the timeline goes on after this ball's end.
    const which = step.value > (runner.run?.steps ?? 0) ? "final " : "";
    const text = `${which}${sign > 0 ? "loss" : "f ="} ${figure(sign * Number(loss))}`;
    setText(byId("loss"), Number.isFinite(loss) ? text : "");
    setText(byId("advice"), advice(runner));
  });

  effect(() => {
    const remedy = endingShown(selectedRunner.value)?.remedy;
    const offer = byId("remedy");
    const { ball, error } = selectedRunner.value;
    const codeNeedsALook = ball.code !== undefined && error !== "";
    const instead =
      refusalOfMethod(ball.method) && Object.keys(catalog.methods).find((m) => !refusalOfMethod(m));
    offer.hidden = !remedy && !codeNeedsALook && !instead;
    if (instead) {
      setText(offer, `Switch to ${catalog.methods[instead].title}`);
      offer.onclick = () => switchMethod(ball.number, instead);
      return;
    }
    if (codeNeedsALook) {
      setText(offer, "Go to the code");
      offer.onclick = () => revealPanel("code");
    }
    if (!remedy) return;
    setText(offer, remedy.label);
    offer.onclick = () =>
      propose(adopt(selectedRunner.value.ball.number, remedy.settings, remedy.scene));
  });

  // A screen reader hears the results once a drag has come to rest, and never the steps.
  effect(() => {
    if (!ended.value) return setText(byId("announcer"), "");
    const { winner, own } = standing.value ?? {};
    const reason = `${advice(selectedRunner.value)} ${note.value}`.trim();
    const results = [winner, own, ...runners.value.map(named), reason].filter(Boolean).join(". ");
    const timer = setTimeout(() => setText(byId("announcer"), results), 400);
    return () => clearTimeout(timer);
  });
}
