import { effect } from "@preact/signals";
import { byId, setText } from "../lib/dom.js";
import { figure } from "../lib/numbers.js";
import { stable } from "../lib/reactive.js";
import { takeSuggestions } from "../state/edits.js";
import { notice } from "../state/notice.js";
import { landscapeInfo, setup } from "../state/scene.js";
import { declined, dismiss, replaced, undo, wasRemoval } from "../state/undo.js";
import { chosenSlots } from "../state/values.js";

/** On a small screen an offer covers the section bar, and shrinks to its button once it is read. */
const readingMs = (/** @type {string} */ text) => 2500 + 60 * text.length;

const list = new Intl.ListFormat("en");

/** Says what the last change replaced or kept. */
function mountOffer() {
  byId("undo").onclick = undo;
  byId("take-suggested").onclick = takeSuggestions;
  byId("offer-close").onclick = dismiss;
  effect(() => {
    const kept = chosenSlots(setup.value).filter(([key]) => key in declined.value);
    const labels = [...new Set(kept.map(([, { label }]) => label))];
    const verb = wasRemoval.value ? "Removed" : "Replaced";
    const sentences = [
      replaced.value.length > 0 && `${verb} your ${list.format(replaced.value)}.`,
      kept.length > 0 && `Kept your ${labels.length > 2 ? "settings" : list.format(labels)}.`,
    ];
    const text = sentences.filter(Boolean).join(" ");
    const only = kept.length === 1 ? declined.value[kept[0][0]] : null;
    byId("offer").hidden = !text;
    byId("undo").hidden = replaced.value.length === 0;
    byId("take-suggested").hidden = kept.length === 0;
    setText(byId("offer-text"), text);
    setText(byId("take-suggested"), `Use ${typeof only === "number" ? figure(only) : "suggested"}`);
    byId("offer").classList.remove("read");
    const shrink = () => byId("offer").classList.add("read");
    const timer = text ? setTimeout(shrink, readingMs(text)) : 0;
    return () => clearTimeout(timer);
  });
}

export function mountNotice() {
  mountOffer();
  // A message is about the problem on which it was given.
  const problem = stable(() => landscapeInfo.value.spec);
  let last = problem.value;
  effect(() => {
    if (problem.value !== last) notice.value = "";
    last = problem.value;
  });
  byId("notice-close").onclick = () => {
    notice.value = "";
  };
  effect(() => {
    byId("notice").hidden = !notice.value;
    setText(byId("notice-text"), notice.value);
  });
}
