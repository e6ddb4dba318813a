/**
 * What a presenter's Next and Back do. A slide with a question takes three presses of Next:
 * it asks, plays the run, and shows the answer.
 */

import { signal } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { until } from "../lib/reactive.js";
import { place } from "../state/deck-place.js";
import { deck, isOnStage, slide } from "../state/decks.js";
import { ended, goOrPause, moveTo, playing } from "../state/playback.js";
import { stageIsChanging } from "../state/queues.js";
import { runners } from "../state/runs.js";
import { goTo, play, restore, reveal } from "./staging.js";

/** The current slide once its run has been played, or else null. */
let played = /** @type {unknown} */ (null);
/** Counts the returns to a slide's start. */
export const restarts = signal(0);
let presses = Promise.resolve();

/**
 * Wrap an action so that quick presses queue up, each waiting for the scene that the last one set.
 * @param {() => unknown} action
 */
function inTurn(action) {
  return () => {
    presses = presses
      .then(async () => {
        await until(() => !stageIsChanging.value);
        // The font size is fitted in the next frame, and only then is it known whether the text scrolls.
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        if (slide.value) await action();
      })
      .catch(reportError);
  };
}

/**
 * Scroll by one screen a text that is too long to fit.
 * @param {1 | -1} direction
 * @returns {boolean} Whether there was more.
 */
function scrolled(direction) {
  const text = byId("lesson");
  const before = text.scrollTop;
  const left = direction > 0 ? text.scrollHeight - text.clientHeight - before : before;
  // Less than half a line is only a margin.
  if (left < 8) return false;
  text.scrollTop += direction * 0.85 * text.clientHeight;
  return true;
}

/** @param {number} part */
function turnTo(part) {
  played = null;
  restarts.value += 1;
  return goTo(part);
}

export const forward = inTurn(async () => {
  const [at, open, question] = [place.value, deck.value, slide.value?.question];
  if (!at || !open) return;
  if (playing.value) return moveTo(Infinity);
  if (question && !at.explained) {
    if (scrolled(1)) return;
    played = slide.value;
    if (!ended.value || !isOnStage(open.scenes[question.scene])) return play();
    await reveal();
  } else if (!ended.value && runners.value.some(({ error, waits }) => !error && !waits)) {
    played = slide.value;
    goOrPause();
  } else if (!scrolled(1) && at.part < open.slides.length) await turnTo(at.part + 1);
});

/** Back to the slide's start, and from there to the slide before. */
export const backward = inTurn(() => {
  const at = place.value;
  if (!at || scrolled(-1)) return;
  const hasBegun = played === slide.value || at.explained;
  return turnTo(hasBegun ? at.part : Math.max(1, at.part - 1));
});

export const restoreSlide = inTurn(() => {
  played = null;
  restarts.value += 1;
  return restore();
});
