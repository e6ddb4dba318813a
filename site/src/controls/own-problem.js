/** The boxes for a visitor's own formula, matrix, data or method: loading them, and going to them. */

import { effect } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { whenFirst } from "../lib/lazy.js";
import { same, stable } from "../lib/reactive.js";
import { place } from "../state/deck-place.js";
import { chooseLandscape } from "../state/landscape.js";
import { selectOwnBall } from "../state/own.js";
import { landscapeInfo } from "../state/scene.js";
import { showPanel } from "../state/views.js";
import { dataIsOpen, showsConditions } from "./conditions.jsx";

let stopWaiting = () => {};

/**
 * Focus a box as soon as it has loaded, unless the visitor has gone on to something else by then.
 * @param {HTMLElement} host
 * @param {string} selector
 * @param {(box: HTMLElement) => void} [then]
 */
function focusWhenThere(host, selector, then) {
  stopWaiting();
  const from = document.activeElement;
  const look = () => {
    const box = host.querySelector(selector);
    if (!(box instanceof HTMLElement) || !box.offsetParent) return;
    stopWaiting();
    if (document.activeElement !== from) return;
    box.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
    then?.(box);
  };
  const observer = new MutationObserver(look);
  observer.observe(host, { childList: true, subtree: true, attributeFilter: ["hidden"] });
  stopWaiting = () => observer.disconnect();
  look();
}

/** @param {string} name Of a box. The scene goes to its landscape, as the visitor left that. */
export async function goToBox(name, selector = "textarea") {
  const samples = catalog.landscapes.filter(({ box }) => box === name);
  // The visitor's own tables are fitted by a model.
  const sample = samples.find(({ spec }) => spec.model) ?? samples[0];
  if (sample && landscapeInfo.value.box !== name) await chooseLandscape(sample);
  showsConditions.value = false;
  const host = byId(name);
  if (host instanceof HTMLDetailsElement) host.open = true;
  focusWhenThere(host, selector, (box) => {
    // Typing replaces a sample, but never the visitor's own.
    if (box instanceof HTMLTextAreaElement && same(landscapeInfo.value.spec, sample?.spec))
      box.select();
  });
}

export const goToConstraints = () => goToBox("formula", ".constraints textarea");

export function goToEditor() {
  showPanel("code");
  byId("panel-code").focus();
  focusWhenThere(byId("panel-code"), "[contenteditable]");
  return selectOwnBall();
}

/**
 * @param {string} name
 * @param {() => Promise<{ mount: (host: HTMLElement, go: typeof goToBox) => void }>} load
 */
function mountBox(name, load) {
  const host = byId(name);
  const isShown = () => landscapeInfo.value.box === name;
  whenFirst(isShown, host, async () => (await load()).mount(host, goToBox));
  effect(() => {
    host.hidden = !isShown();
  });
}

export function mountOwnProblem() {
  mountBox("formula", () => import("./formula.js"));
  mountBox("matrix", () => import("./matrix.js"));
  mountBox("network", () => import("./network.js"));

  // The line fit’s sample is a problem in its own right, so there this box waits to be asked for.
  const data = byId("data", HTMLDetailsElement);
  data.ontoggle = () => {
    dataIsOpen.value = data.open;
  };
  whenFirst(
    () => dataIsOpen.value,
    data,
    async () => (await import("./data.js")).mount(byId("data-fields")),
  );
  effect(() => {
    data.hidden = landscapeInfo.value.box !== "data" && !dataIsOpen.value;
  });
  const kind = stable(() => landscapeInfo.value.spec.kind);
  effect(() => {
    const { box, spec } = landscapeInfo.peek();
    // Beside a slide, the box would push the sliders out of view.
    const isSlide = (place.peek()?.kind ?? "draft") !== "draft";
    if (kind.value && (box !== "data" || spec.model)) data.open = box === "data" && !isSlide;
  });
}
