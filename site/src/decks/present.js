/** Present: the player's own stage, slide and sliders, moved into a hall that fills the screen. */

import { effect, signal } from "@preact/signals";
import { showsConditions } from "../controls/conditions.jsx";
import { magnification } from "../lib/canvas.js";
import { button, byId, el, setText } from "../lib/dom.js";
import { isShortcut } from "../lib/keyboard.js";
import { rebuild, watch } from "../lib/reactive.js";
import { place } from "../state/deck-place.js";
import { deck, slide } from "../state/decks.js";
import { playing } from "../state/playback.js";
import { selectedRunner } from "../state/runs.js";
import { cardIn, TABS } from "./cards.js";
import { backward, forward, restoreSlide } from "./clicker.js";
import { mainScene } from "./staging.js";

/** The hall is laid out at least this large, then magnified: 2.25 times at 1920 × 1080. */
const LAID_OUT = { width: 800, height: 480 };
/** A slide's type sizes before that. What does not fit at the last one scrolls. */
const TYPE_SIZES = [19, 18, 17, 16, 15, 14, 13];
const COMFORTABLE_SIZE = 15;

const presenting = signal(false);
/** The id of the card that lies over the picture, or "". */
const over = signal("");
let afterwards = () => {};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  pagedown: forward,
  pageup: backward,
  arrowright: forward,
  arrowleft: backward,
  r: () => {
    showSlidesCard();
    restoreSlide();
  },
  escape: leave,
  // Many clickers have a button for it, which would reload the page.
  f5: () => {},
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [key, focused] = [event.key?.toLowerCase(), /** @type {Element} */ (event.target)];
  if (!Object.hasOwn(KEYS, key) || isShortcut(event) || focused.closest("dialog")) return;
  if (key === "r" && focused.closest("textarea, select, [type=text], [contenteditable]")) return;
  const usesArrows = "input, select, textarea, [contenteditable], #picture, .card";
  if (key.startsWith("arrow") && focused.closest(usesArrows)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) KEYS[key]();
}

function leave() {
  presenting.value = false;
}

/** Lay over the picture what the slide names, unless that would give its answer away. */
function showSlidesCard() {
  const views = mainScene()?.views ?? "";
  const isHeldBack = slide.value?.question && !place.value?.explained;
  // An enlarged tab is on the stage already.
  const card = isHeldBack || new URLSearchParams(views).has("large") ? "" : cardIn(views);
  over.value = card && (card === "chart" ? "panel-charts" : "panels");
  showsConditions.value = false;
}

/**
 * Take an element of the page, until the presentation ends.
 * @param {Element} element
 */
function borrowed(element) {
  const home = document.createComment("");
  element.replaceWith(home);
  watch(() => () => home.replaceWith(element));
  return element;
}

/** @type {(label: string, id: string) => HTMLElement} */
function cardSwitch(label, id) {
  const toggle = button(label, () => {
    over.value = over.value === id ? "" : id;
  });
  watch(() => {
    toggle.ariaPressed = String(over.value === id);
  });
  return toggle;
}

function conditionsSwitch() {
  const toggle = button("Noise, shape", () => {
    showsConditions.value = !showsConditions.value;
  });
  watch(() => {
    toggle.ariaPressed = String(showsConditions.value);
  });
  return toggle;
}

function bar() {
  const count = el("span");
  watch(() => setText(count, `${place.value?.part} / ${deck.value?.slides.length}`));
  /** @type {(sign: string, ariaLabel: string, action: () => unknown) => HTMLElement} */
  const icon = (sign, ariaLabel, action) => button(sign, action, { className: "icon", ariaLabel });
  const keys = "Page Down next · Page Up back · R restores · Esc leaves";
  return el(
    "div",
    { className: "hall-bar" },
    borrowed(byId("layers")),
    el(
      "div",
      { className: "tabs" },
      cardSwitch("Chart", "panel-charts"),
      cardSwitch("More", "panels"),
      conditionsSwitch(),
    ),
    el("p", { className: "hall-keys" }, keys),
    icon("‹", "Back", backward),
    count,
    icon("›", "Next", forward),
    icon("×", "Leave the presentation", leave),
  );
}

/** @param {HTMLElement} slide */
function fitType(slide) {
  /** @param {number} size */
  const fitsAt = (size) => {
    slide.style.fontSize = `${size}px`;
    return slide.scrollHeight <= slide.clientHeight;
  };
  const fit = () => {
    const { scrollTop } = slide;
    slide.classList.remove("crowded");
    slide.classList.toggle("crowded", !fitsAt(COMFORTABLE_SIZE));
    TYPE_SIZES.find(fitsAt);
    slide.scrollTop = scrollTop;
  };
  watch(() => {
    const [resized, rewritten] = [new ResizeObserver(fit), new MutationObserver(fit)];
    resized.observe(slide, { box: "border-box" });
    rewritten.observe(slide, { childList: true, subtree: true, attributeFilter: ["hidden"] });
    return () => {
      resized.disconnect();
      rewritten.disconnect();
      slide.style.fontSize = "";
    };
  });
}

function hall() {
  const transport = /** @type {Element} */ (byId("go").parentElement);
  const pictures = ["picture", "enlarged", "panel-charts", "panels"].map((id) => byId(id));
  const stage = el("div", { className: "hall-stage" }, ...[...pictures, transport].map(borrowed));
  watch(() => {
    stage.dataset.over = over.value;
  });
  fitType(byId("lesson"));
  const beside = ["lesson", "conditions", "verdict", "balls"].map((id) => borrowed(byId(id)));
  const side = el("div", { className: "hall-side" }, ...beside);
  return el("section", { id: "hall", tabIndex: -1, ariaLabel: "Presentation" }, stage, side, bar());
}

/** @param {AbortSignal} signal */
function listen(signal) {
  const magnify = () => {
    magnification.value = Math.min(innerWidth / LAID_OUT.width, innerHeight / LAID_OUT.height);
  };
  magnify();
  addEventListener("resize", magnify, { signal });
  // Before a slider can take Page Down for itself.
  addEventListener("keydown", onKey, { signal, capture: true });
  // In full screen the browser keeps Escape to itself.
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), { signal });
  const showPicture = () => {
    over.value = "";
  };
  byId("layers").addEventListener("click", showPicture, { signal });
  const showCode = () => {
    if (selectedRunner.value.waits) over.value = "panels";
  };
  byId("remedy").addEventListener("click", showCode, { signal });
  // A tab would hide the run, so it stays only if the slide's author chose it.
  watch(() => {
    const isChosen = TABS.includes(new URLSearchParams(mainScene()?.views).get("present") ?? "");
    if (playing.value && over.peek() === "panels" && !isChosen) showPicture();
  });
  rebuild(
    () => [place.value?.part, place.value?.explained],
    () => {
      showSlidesCard();
      byId("lesson").scrollTo(0, 0);
    },
  );
}

rebuild(
  () => presenting.value,
  (isOn) => {
    if (!isOn) return;
    const [root, listening] = [document.documentElement, new AbortController()];
    root.classList.add("presenting");
    listen(listening.signal);
    const shown = byId("lab").appendChild(hall());
    shown.focus();
    watch(() => shown.style.setProperty("--magnification", `${magnification.value}`));
    watch(() => () => {
      listening.abort();
      shown.remove();
      root.classList.remove("presenting");
      magnification.value = 1;
      if (document.fullscreenElement) document.exitFullscreen();
      queueMicrotask(() => {
        if (place.value) afterwards();
        document.getElementById("present")?.focus();
      });
    });
  },
);

effect(() => {
  if (!place.value || place.value.kind === "draft") leave();
});

/** @param {() => void} [onLeaving] */
export function present(onLeaving = () => {}) {
  afterwards = onLeaving;
  presenting.value = true;
  // Where the browser has no full screen, or refuses it, the window will do.
  document.documentElement.requestFullscreen?.().catch(() => {});
}
