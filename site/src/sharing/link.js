/** Builds the link to share and the link for an embed. */

import { computed, signal } from "@preact/signals";
import { fragment } from "../state/address.js";
import { place, writePlace } from "../state/deck-place.js";
import { deck, isOnStage, KEPT, slide, unspoiled } from "../state/decks.js";
import { writeMoment } from "../state/view-parameters.js";

export const autoplay = signal(false);
export const withAnswer = signal(false);

/** Once the visitor has tried the slide's question, the place and the scene from before that. */
export const tried = computed(() => {
  const [at, open, part] = [place.value, deck.value, slide.value];
  if (!at || !open || !part?.question) return null;
  const scenes = Object.values(open.scenes);
  const hasRun = writeMoment() !== "" && isOnStage(open.scenes[part.question.scene]);
  if (!at.guess && !at.explained && !hasRun) return null;
  const opening = scenes.some(isOnStage) ? unspoiled(open.scenes[part.scene]) : null;
  return { unanswered: { ...at, guess: 0, explained: false }, opening };
});

/** The scene and the views on screen, without the deck. */
const onScreen = computed(() =>
  fragment.value
    ?.split("&")
    .filter((field) => !/^(lesson|deck|draft|part|guess|explained|step)=/.test(field))
    .join("&"),
);

/** @param {string} fragment */
export const addressOf = (fragment) => `${location.href.split("#")[0]}#${fragment}`;

/** @param {string} text Resolves to whether the browser let it be copied. */
export const copyText = async (text) =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );

/** @param {(string | undefined)[]} fields */
function url(...fields) {
  return onScreen.value ? addressOf(fields.filter(Boolean).join("&")) : "";
}

/**
 * Write a place for a link. The draft and a stored deck exist only in this browser, so they give "".
 * @param {import("../state/deck-place.js").Place | null} at
 */
const where = (at) => (at?.kind === "draft" || at?.id.startsWith(KEPT) ? "" : writePlace(at));

const moment = () => (autoplay.value ? "play" : writeMoment());

export const link = computed(() => {
  const question = withAnswer.value ? null : tried.value;
  if (!question) return url(onScreen.value, where(place.value), moment());
  const asked = where(question.unanswered);
  // A scene that the visitor has edited gives no answer away, so it is shared as it is.
  if (!question.opening) return url(onScreen.value, asked, moment());
  return url(question.opening, asked, autoplay.value ? "play" : "");
});

/** An embed has no lesson beside it, so it shows the stage as it is. */
export const embedLink = computed(() => url(onScreen.value, moment()));
