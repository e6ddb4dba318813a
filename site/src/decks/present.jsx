/**
 * Presentation mode. The page's own stage, slide and sliders are moved into a full-screen
 * element, `hall`, and are put back afterwards.
 */

import { effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import { showsConditions } from "../controls/conditions.jsx";
import { magnification } from "../lib/canvas.js";
import { byId } from "../lib/dom.js";
import { useDrawn } from "../lib/hooks.js";
import { isShortcut } from "../lib/keyboard.js";
import { stable } from "../lib/reactive.js";
import { navigate } from "../state/address.js";
import { cardIn, TABS } from "../state/cards.js";
import { place, writePlace } from "../state/deck-place.js";
import { deck, isAsking } from "../state/decks.js";
import { playing } from "../state/playback.js";
import { selectedRunner } from "../state/runs.js";
import { Button } from "../widgets/basics.jsx";
import { backward, forward, restarts, restoreSlide } from "./clicker.js";
import { mainScene } from "./staging.js";

/** The hall is laid out at least this large, then magnified: 2.25 times at 1920 × 1080. */
const LAID_OUT = { width: 800, height: 480 };
/** The font sizes to try for a slide, before magnification. What does not fit at the last one scrolls. */
const TYPE_SIZES = [19, 18, 17, 16, 15, 14, 13];
const COMFORTABLE_SIZE = 15;

const hall = Object.assign(document.createElement("section"), {
  id: "hall",
  tabIndex: -1,
  ariaLabel: "Presentation",
});
/** The id of the card that lies over the picture, or "". */
const over = signal("");
let afterwards = () => {};
/** The slide at which the last presentation was left. */
let leftAt = "";

/** @type {Record<string, () => unknown>} */
const KEYS = {
  pagedown: forward,
  pageup: backward,
  arrowright: forward,
  arrowleft: backward,
  r: restoreSlide,
  escape: leave,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [key, focused] = [event.key?.toLowerCase(), /** @type {Element} */ (event.target)];
  if (!Object.hasOwn(KEYS, key) || isShortcut(event) || focused.closest("dialog")) return;
  // The hall's one-line boxes take only numbers.
  if (key === "r" && focused.closest("textarea, [contenteditable]")) return;
  const usesArrows = "input, select, textarea, [contenteditable], #picture, .card";
  if (key.startsWith("arrow") && focused.closest(usesArrows)) return;
  event.preventDefault();
  event.stopPropagation();
  // Leaving a box submits what was typed, which must not follow the scene that is restored.
  if (focused.matches("[type=text]")) hall.focus();
  if (!event.repeat) KEYS[key]();
}

// A clicker's third button sends F5 and Escape by turns, to start and to stop.
addEventListener("keydown", async (event) => {
  if (event.key !== "F5" || isShortcut(event) || !place.value) return;
  if (!hall.isConnected && !leftAt) return;
  event.preventDefault();
  if (hall.isConnected) return;
  if (place.value.kind === "draft") await navigate(leftAt);
  present(afterwards);
});

/** Cover the picture with the chart or tab that the slide names, unless that would give its answer away. */
function showSlidesCard() {
  const views = mainScene()?.views ?? "";
  // What is enlarged is on the stage already.
  const card = isAsking.value || new URLSearchParams(views).has("large") ? "" : cardIn(views);
  over.value = card && (card === "chart" ? "panel-charts" : "panels");
  showsConditions.value = false;
  byId("lesson").scrollTo(0, 0);
}

/**
 * Return a ref for a container. These elements of the page move into it until it is unmounted.
 * @param {() => (Element | null)[]} find
 */
function useBorrowed(find) {
  return useDrawn((/** @type {HTMLDivElement} */ part) => {
    for (const element of find().reverse()) {
      if (!element) continue;
      const home = document.createComment("");
      element.replaceWith(home);
      part.prepend(element);
      effect(() => () => home.replaceWith(element));
    }
  });
}

/** @param {HTMLElement} slide Keep its text at the largest size that fits. Returns the cleanup. */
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
  const [resized, rewritten] = [new ResizeObserver(fit), new MutationObserver(fit)];
  resized.observe(slide, { box: "border-box" });
  rewritten.observe(slide, { childList: true, subtree: true, attributeFilter: ["hidden"] });
  return () => {
    resized.disconnect();
    rewritten.disconnect();
    slide.style.fontSize = "";
  };
}

function listen() {
  const listening = new AbortController();
  const { signal } = listening;
  const magnify = () => {
    magnification.value = Math.min(innerWidth / LAID_OUT.width, innerHeight / LAID_OUT.height);
    hall.style.setProperty("--magnification", `${magnification.peek()}`);
  };
  magnify();
  addEventListener("resize", magnify, { signal });
  // Before a slider can take Page Down for itself.
  addEventListener("keydown", onKey, { signal, capture: true });
  // In full screen the browser keeps Escape to itself.
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), { signal });
  /** @param {Event} event */
  const uncover = ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target.closest("#layers")) over.value = "";
    if (target.closest("#remedy") && selectedRunner.value.waits) over.value = "panels";
  };
  hall.addEventListener("click", uncover, { signal });
  return () => {
    listening.abort();
    magnification.value = 1;
  };
}

function startEffects() {
  effect(listen);
  effect(() => fitType(byId("lesson")));
  const turn = stable(() => [place.value?.part, place.value?.explained, restarts.value]);
  effect(() => void (turn.value && untracked(showSlidesCard)));
  // A tab would hide the run, so it stays only if the slide's author chose it.
  effect(() => {
    const isChosen = TABS.includes(new URLSearchParams(mainScene()?.views).get("present") ?? "");
    if (playing.value && over.peek() === "panels" && !isChosen) over.value = "";
  });
}

function Hall() {
  const stage = useBorrowed(() => [
    ...["picture", "enlarged", "panel-charts", "panels"].map((id) => byId(id)),
    byId("go").closest(".transport"),
  ]);
  const side = useBorrowed(() =>
    ["lesson", "conditions", "verdict", "balls"].map((id) => byId(id)),
  );
  const bar = useBorrowed(() => [byId("layers")]);
  const keys = useDrawn(startEffects);
  /** @type {<T>(label: string, held: { value: T }, on: T, off: T) => import("preact").VNode} */
  const toggle = (label, held, on, off) => (
    <Button
      aria-pressed={held.value === on}
      onClick={() => (held.value = held.value === on ? off : on)}
    >
      {label}
    </Button>
  );
  return (
    <>
      <div class="hall-stage" ref={stage} data-over={over.value} />
      <div class="hall-side" ref={side} />
      <div class="hall-bar" ref={bar}>
        <div class="tabs">
          {toggle("Chart", over, "panel-charts", "")}
          {toggle("More", over, "panels", "")}
          {toggle("Noise, shape", showsConditions, true, false)}
        </div>
        <p class="hall-keys" ref={/** @type {any} */ (keys)}>
          Page Down next · Page Up back · R restores · Esc leaves
        </p>
        <Button class="icon" aria-label="Back" onClick={backward}>
          ‹
        </Button>
        <span>
          {place.value?.part} / {deck.value?.slides.length}
        </span>
        <Button class="icon" aria-label="Next" onClick={forward}>
          ›
        </Button>
        <Button class="icon" aria-label="Leave the presentation" onClick={leave}>
          ×
        </Button>
      </div>
    </>
  );
}

function leave() {
  if (!hall.isConnected) return;
  leftAt = deck.value ? writePlace() : "";
  render(null, hall);
  hall.remove();
  document.documentElement.classList.remove("presenting");
  if (document.fullscreenElement) document.exitFullscreen();
  if (place.value) afterwards();
  requestAnimationFrame(() => document.getElementById("present")?.focus());
}

effect(() => {
  if (!place.value || place.value.kind === "draft") untracked(leave);
});

/** @param {() => void} [onLeaving] */
export function present(onLeaving = () => {}) {
  afterwards = onLeaving;
  document.documentElement.classList.add("presenting");
  render(<Hall />, byId("lab").appendChild(hall));
  hall.focus();
  // Where the browser has no full screen, or refuses it, the window will do.
  document.documentElement.requestFullscreen?.().catch(() => {});
}
