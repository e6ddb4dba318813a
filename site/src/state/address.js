/** Keeps the scene and the views in the address, and opens what an address holds. */

import { batch, computed, effect } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { ask } from "../python/ask.js";
import { supplyDataset } from "./datasets.js";
import { amendPlace, IN_DRAFT, place, placeIn, writePlace } from "./deck-place.js";
import { loadDeck, openingOf } from "./decks.js";
import { open, withWaitingValues } from "./edits.js";
import { writeAddress } from "./history.js";
import { withWaitingShapes } from "./landscape.js";
import { linkTo } from "./link.js";
import { notice } from "./notice.js";
import { goOrPause, playing } from "./playback.js";
import { editsAreIn } from "./queues.js";
import { keepForReload, keptForReload } from "./reload.js";
import { FIRST_SETUP, scene, sceneIsKnown, setup } from "./scene.js";
import { readViews, writeMoment, writeViews } from "./view-parameters.js";
import { embedded } from "./views.js";

/**
 * @import { Place } from "./deck-place.js"
 * @import { Visit } from "./reload.js"
 * @import { Arrival } from "./undo.js"
 */

/** Browsers limit how often the address may change; Safari to 100 times in 30 seconds. */
const SHORTEST_GAP_MS = 350;

const views = computed(() => [writeViews(), writePlace()].filter(Boolean).join("&"));

/** The opening scene needs no fragment, and a damaged one stays until the visitor moves on. */
const isUntouched = computed(() => scene.value === catalog.scene && !views.value);

const link = computed(() => linkTo(scene.value));

/** The fragment for what is on the page, or null while a link is being read. */
export const fragment = computed(() =>
  sceneIsKnown.value && link.value ? [link.value, views.value].filter(Boolean).join("&") : null,
);

export const linkProblem = computed(() =>
  link.value ? "" : "This scene is too large for a link.",
);

/** Numbers each opening of a link, so that a slow one never replaces a later one. */
let readings = 0;

/**
 * @param {string} link
 * @param {number} reading
 */
async function readLink(link, reading) {
  const withoutDeck = link.replace(/&deck=[^&]*/, "");
  /** @type {() => ReturnType<typeof ask<"scenes.read_link">>} */
  const read = async () =>
    reading === readings ? ask("scenes.read_link", { link: withoutDeck }, { channel: "link" }) : {};
  const reply = await read();
  const hasData = reply.error?.data && (await supplyDataset(reply.error.data));
  return hasData ? read() : reply;
}

/**
 * Open the scene and views that a fragment holds. Without a scene, that is the opening one.
 * @param {URLSearchParams} given
 * @param {string} link
 * @param {Partial<Arrival> & { isExample?: boolean, visit?: Visit | null }} [how]
 * @returns {Promise<string | null>} Why its scene was refused, or "". Null if it was overtaken.
 */
export async function openFragment(given, link, how = {}) {
  const { isExample = true, visit, ...arrival } = how;
  const reading = ++readings;
  const hoped = visit?.hoped ? (await readLink(visit.hoped, reading)).final : undefined;
  const { final = hoped, error } = !hoped && holdsScene(given) ? await readLink(link, reading) : {};
  await editsAreIn();
  if (reading !== readings) return null;
  batch(() => {
    const goIsWaiting = playing.value && !sceneIsKnown.value;
    const checked = final && {
      ...final,
      openedAs: /** @type {"example" | "link"} */ (isExample ? "example" : "link"),
      ...visit?.setup,
    };
    open(checked ?? FIRST_SETUP, { byAddress: false, place: place.value, ...arrival });
    readViews(given);
    if (goIsWaiting && !playing.value) goOrPause();
  });
  return error ? `${error.message} Showing the opening scene instead.` : "";
}

/** @param {URLSearchParams} given */
function holdsScene(given) {
  return given.has("v") || given.has("s");
}

/**
 * Load the deck of a place, and return the fragment of that slide's scene.
 * @param {Place} asked
 * @param {number} reading
 */
async function arriveAt(asked, reading) {
  try {
    const deck = await loadDeck(asked);
    const part = Math.min(asked.part, deck.slides.length);
    if (reading === readings && part < asked.part) amendPlace({ part });
    return { opening: openingOf(deck, { ...asked, part }), trouble: "" };
  } catch (error) {
    // The lesson's own panel says so if its texts cannot be had.
    if (asked.kind === "lesson" || reading !== readings) return { opening: "", trouble: "" };
    place.value = null;
    return { opening: "", trouble: /** @type {Error} */ (error).message };
  }
}

/**
 * @param {string} url
 * @param {Visit | null} [visit] What a reload interrupted.
 */
async function readAddress(url, visit) {
  let link = visit ? `#${visit.fragment}` : new URL(url).hash;
  let given = new URLSearchParams(link.slice(1));
  const reading = ++readings;
  let { asked, problem } = placeIn(given);
  const isReady = catalog.ready.some((one) => link.startsWith(one.link));
  const isExample = isReady || !holdsScene(given);
  // Choosing a ready scene for the next slide leaves the editor open.
  if (isReady && place.value?.kind === "draft") asked ??= IN_DRAFT;
  const how = { isExample, visit, byAddress: true, place: place.value };
  batch(() => {
    embedded.value = given.get("embed")?.split(".") ?? null;
    if (asked || holdsScene(given)) {
      sceneIsKnown.value = false;
      playing.value = false;
    }
    place.value = embedded.value ? null : asked;
  });
  if (asked && (asked.kind === "deck" || (asked.kind === "lesson" && !holdsScene(given)))) {
    const { opening, trouble } = await arriveAt(asked, reading);
    if (reading !== readings) return;
    problem = trouble;
    // Said before the scene changes, so that the damaged link stays in the address.
    if (trouble) notice.value = trouble;
    if (!holdsScene(given)) {
      link = opening;
      given = new URLSearchParams({
        ...Object.fromEntries(new URLSearchParams(link)),
        ...Object.fromEntries(given),
      });
    }
  }
  const refusal = await openFragment(given, link, how);
  if (refusal !== null) notice.value = [problem, refusal].filter(Boolean).join(" ");
}

/**
 * Follow a link within the page, at once.
 * @param {string} text A fragment.
 */
export function navigate(text) {
  history.pushState(null, "", `#${text}`);
  scrollTo(0, 0);
  return readAddress(location.href);
}

export function followAddress() {
  const visit = keptForReload();
  /** The hash that the page last wrote, which may lag just behind the scene. */
  let address = visit?.address ?? "";
  /** @type {string | undefined} */
  let earlier;
  readAddress(location.href, visit);
  keepForReload(() => {
    if (fragment.value === null || embedded.value) return null;
    const { chosen, ownMethods, openedAs } = setup.value;
    const hoped = withWaitingValues(withWaitingShapes(scene.value));
    return {
      address: location.hash && address,
      earlier,
      fragment: [isUntouched.value ? "" : fragment.value, writeMoment()].join("&"),
      hoped: hoped === scene.value ? null : linkTo(hoped),
      setup: hoped === scene.value ? { chosen, ownMethods, openedAs } : { ownMethods },
    };
  });
  let lastWritten = -Infinity;
  addEventListener("hashchange", ({ newURL }) => {
    // Write the new address at once: until then, a reload would not recognize it as this visit's.
    lastWritten = -Infinity;
    scrollTo(0, 0);
    // A write that was waiting its turn may have replaced the location already.
    readAddress(newURL);
  });

  effect(() => {
    const text = fragment.value;
    // An embed keeps its address: a reload starts it afresh, and the host page's history is left alone.
    if (!text || embedded.value || (isUntouched.value && (!location.hash || notice.peek()))) return;
    const write = () => {
      lastWritten = performance.now();
      earlier = address;
      writeAddress(text);
      address = location.hash;
    };
    const wait = lastWritten + SHORTEST_GAP_MS - performance.now();
    if (wait <= 0) return write();
    const timer = setTimeout(write, wait);
    return () => clearTimeout(timer);
  });
}
