/** The messages in the masthead: a notice, and what the last change replaced or kept. */

import { effect, useSignal } from "@preact/signals";
import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { byId } from "../lib/dom.js";
import { figure } from "../lib/numbers.js";
import { after, stable } from "../lib/reactive.js";
import { takeSuggestions } from "../state/edits.js";
import { notice } from "../state/notice.js";
import { landscapeInfo, setup } from "../state/scene.js";
import { declined, dismiss, replaced, wasRemoval } from "../state/undo.js";
import { chosenSlots } from "../state/values.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { ChecksAlarm } from "./panels/checks.jsx";

/** On a small screen an offer takes the section bar's place, and gives it back once it is read. */
const readingMs = (/** @type {string} */ text) => 2500 + 60 * text.length;

/** About how many characters the masthead holds at its usual size of type. */
const TWO_LINES = 120;

const list = new Intl.ListFormat("en");

function Offer() {
  const kept = chosenSlots(setup.value).filter(([key]) => key in declined.value);
  const labels = [...new Set(kept.map(([, { label }]) => label))];
  const verb = wasRemoval.value ? "Removed" : "Replaced";
  const sentences = [
    replaced.value.length > 0 && `${verb} your ${list.format(replaced.value)}.`,
    kept.length > 0 && `Kept your ${labels.length > 2 ? "settings" : list.format(labels)}.`,
  ];
  const text = sentences.filter(Boolean).join(" ");
  const only = kept.length === 1 ? declined.value[kept[0][0]] : null;
  const isRead = useSignal(false);
  useLayoutEffect(() => {
    isRead.value = false;
    if (text) return after(readingMs(text), () => (isRead.value = true));
  }, [text]);
  return (
    <div id="offer" class={isRead.value ? "offer read" : "offer"} hidden={!text}>
      <span id="offer-text">{text}</span>
      {kept.length > 0 && (
        <LinkButton id="take-suggested" onClick={takeSuggestions}>
          Use {typeof only === "number" ? figure(only) : "suggested"}
        </LinkButton>
      )}
      <Button id="offer-close" class="icon" aria-label="Dismiss the offer" onClick={dismiss}>
        ×
      </Button>
    </div>
  );
}

function clearNotice() {
  notice.value = "";
}

const Messages = () => (
  <>
    <ChecksAlarm />
    <div id="notice" class="banner" role="alert" hidden={!notice.value}>
      <span id="notice-text" class={notice.value.length > TWO_LINES ? "long" : undefined}>
        {notice.value}
      </span>
      <Button id="notice-close" class="icon" aria-label="Dismiss the message" onClick={clearNotice}>
        ×
      </Button>
    </div>
    <div role="status">
      <Offer />
    </div>
  </>
);

export function mountNotice() {
  render(<Messages />, byId("messages"));
  // A message is about the problem on which it was given.
  const problem = stable(() => landscapeInfo.value.spec);
  let last = problem.value;
  effect(() => {
    if (problem.value !== last) clearNotice();
    last = problem.value;
  });
}
