/** The Share dialog's link and embed snippet. */

import { computed, effect, signal } from "@preact/signals";
import { el, setText } from "../lib/dom.js";
import { hideWhile } from "../lib/reactive.js";
import { linkProblem } from "../state/address.js";
import { scene } from "../state/scene.js";
import { labelled, switchField } from "../widgets/fields.js";
import { copyButton } from "../widgets/pieces.js";
import { autoplay, embedLink, link, tried, withAnswer } from "./link.js";

const EMBEDDABLE = {
  go: "Go, Step and Reset",
  timeline: "Timeline",
  sliders: "Balls and sliders",
  landscape: "Change problem",
  panels: "Chart and open tab",
};

const embedded = signal(["go", "timeline", "sliders"]);
/** The link that went to the clipboard. */
export const copied = signal("");

const snippet = computed(() => {
  const src = `${embedLink.value}&embed=${["map", ...embedded.value].join(".")}`;
  const frame = el("iframe", {
    title: "Thalweg: a gradient-descent laboratory",
    allow: "clipboard-write; fullscreen",
    width: "900",
    height: embedded.value.includes("panels") ? "720" : "560",
  });
  frame.setAttribute("src", src);
  frame.setAttribute("style", "border: 0; max-width: 100%");
  return embedLink.value && frame.outerHTML;
});

/**
 * @param {string} label
 * @param {{ value: string }} text
 */
function copyable(label, text) {
  const box = el("input", { type: "text", readOnly: true, onfocus: () => box.select() });
  effect(() => {
    box.value = text.value;
  });
  return labelled(
    label,
    box,
    "copyable",
    copyButton("Copy", () => text.value, ""),
  );
}

/**
 * @param {string} label
 * @param {{ value: boolean }} option
 */
function linkOption(label, option) {
  const change = (/** @type {boolean} */ on) => {
    option.value = on;
    copyLink();
  };
  return switchField(label, () => option.value, change);
}

export function linkSection() {
  const caveat = el("p", { className: "caveat" });
  effect(() => {
    const { landscape, balls } = scene.value;
    const caveats = [
      tried.value && !withAnswer.value && "The link opens the question, unanswered.",
      linkProblem.value && `${linkProblem.value} Save a scene file instead.`,
      landscape.data &&
        "Your data is too large for a link, so this link works only in this browser. To share the scene, save a scene file.",
      balls.some((ball) => ball.code) &&
        "Whoever opens it sees your code, which waits until they press Run.",
    ];
    setText(caveat, caveats.filter(Boolean).join(" "));
  });
  const answer = el("div", {}, linkOption("Include my answer to the question", withAnswer));
  hideWhile(answer, () => !tried.value);
  const play = linkOption("Play when opened", autoplay);
  const parts = Object.entries(EMBEDDABLE).map(([part, label]) =>
    switchField(
      label,
      () => embedded.value.includes(part),
      (on) => {
        embedded.value = Object.keys(EMBEDDABLE).filter((p) =>
          p === part ? on : embedded.value.includes(p),
        );
      },
    ),
  );
  const embed = el(
    "details",
    {},
    el("summary", {}, "Embed in a slide or a course page"),
    el("div", { className: "actions" }, ...parts),
    copyable("Snippet", snippet),
  );
  return el("section", {}, copyable("Link", link), caveat, answer, play, embed);
}

export async function copyLink() {
  const text = link.value;
  if (!text) return;
  copied.value = await navigator.clipboard?.writeText(text).then(
    () => text,
    () => "",
  );
}
