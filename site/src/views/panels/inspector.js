/** The Step tab: what the selected ball's next step does, in words. The stage draws it. */

import { effect } from "@preact/signals";
import { h, render } from "preact";
import { el, linkButton, setText } from "../../lib/dom.js";
import { whole } from "../../lib/numbers.js";
import { closeup } from "../../state/closeup.js";
import { moveTo } from "../../state/playback.js";
import { nameOf, selectedBall } from "../../state/scene.js";
import { table } from "../../widgets/pieces.js";
import { SearchInset } from "../search/search.jsx";

/** @param {HTMLElement} host */
export function mount(host) {
  const [caption, sentence] = [
    el("p", { className: "caption" }),
    el("p", { className: "step-story" }),
  ];
  const rewind = () => {
    moveTo(0);
    host.focus({ preventScroll: true });
  };
  const back = linkButton("Show the first step", rewind);
  const numbers = el("div");
  const inset = document.createElement("div");
  render(h(SearchInset, null), inset);
  host.replaceChildren(caption, sentence, back, inset, numbers);
  effect(() => {
    const now = closeup.value;
    const place = now && `${nameOf(selectedBall.value, now.step)} at step ${whole(now.step)}`;
    setText(caption, place ? `${place}${now.isLast ? "" : ", and its next move"}` : "");
    setText(sentence, now?.sentence ?? "");
    back.hidden = !(now?.isLast && now.step > 0);
    numbers.replaceChildren(now ? table([], [...now.rows, ...now.facts]) : "");
  });
}
