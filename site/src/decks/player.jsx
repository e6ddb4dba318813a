/** Shows one slide of the open deck at a time. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { byId } from "../lib/dom.js";
import { matches } from "../lib/reactive.js";
import { place, writePlace } from "../state/deck-place.js";
import { deck, lessons, slide } from "../state/decks.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { draft, finished } from "./draft.js";
import { Inline } from "./markdown.jsx";
import { present } from "./present.jsx";
import { SlideTexts } from "./slide.jsx";
import { leave } from "./staging.js";

/**
 * @import { Place } from "../state/deck-place.js"
 * @import { Deck, Slide } from "../state/decks.js"
 * @typedef {{ at: Place, deck: Deck }} Open
 */

/** More slides than this get arrows in place of a link each. */
const MOST_NUMBERED = 5;

/** @type {(at: Place, part: number) => string} */
const hrefOf = (at, part) => `#${writePlace({ ...at, part, guess: 0, explained: false })}`;

/** @param {Open} props */
function Pages({ at, deck: { slides } }) {
  const noun = at.kind === "lesson" ? "Part" : "Slide";
  const link = (/** @type {number} */ part, text = `${part}`) =>
    slides[part - 1] ? (
      <a
        href={hrefOf(at, part)}
        aria-label={`${noun} ${part}`}
        aria-current={part === at.part ? "step" : undefined}
      >
        {text}
      </a>
    ) : (
      <span class="no-page" />
    );
  return (
    <nav aria-label={`Parts of the ${at.kind}`}>
      {slides.length > MOST_NUMBERED
        ? [link(at.part - 1, "←"), `${at.part} of ${slides.length}`, link(at.part + 1, "→")]
        : slides.length > 1 && slides.map((_, index) => link(index + 1))}
    </nav>
  );
}

/** @param {Open} open */
function caption({ at: { kind, id }, deck }) {
  if (kind !== "lesson") return deck.slides.every(({ task }) => task) ? "Task" : "Deck";
  const track = lessons.value.find((one) => one.id === id)?.track;
  const inTrack = lessons.value.filter((one) => one.track === track);
  if (track && inTrack.length === 1) return track;
  return `${track || "Lesson"} ${inTrack.findIndex((one) => one.id === id) + 1}`;
}

/** @param {Open} props */
function NextLink({ at, deck }) {
  const link = (/** @type {string} */ href, /** @type {string} */ words, title = "") => (
    <a class="onward" href={href}>
      <span>
        {words} <Inline text={title} />
      </span>
    </a>
  );
  const next = deck.slides[at.part];
  if (next) return link(hrefOf(at, at.part + 1), "Next:", next.title || `slide ${at.part + 1}`);
  if (at.kind !== "lesson") return null;
  const following = lessons.value[lessons.value.findIndex(({ id }) => id === at.id) + 1];
  if (!following) return link("#science", "That was the last lesson. Read the science");
  return link(`#lesson=${following.id}`, "Next lesson:", following.deck.title);
}

/** @param {Open & { slide: Slide }} props */
function Page({ slide, ...open }) {
  const { at, deck } = open;
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  useLayoutEffect(() => {
    byId("readings").scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, []);
  const isOpening = at.part === 1 && deck.title;
  const isOwn = matches(deck, finished(draft.value));
  async function edit() {
    const { copyToDraft, showEditor } = await import("./editor.jsx");
    if (isOwn) showEditor();
    else copyToDraft(deck);
  }
  return (
    <>
      <header>
        <p class="caption">{caption(open)}</p>
        <Pages {...open} />
        <Button class="icon" aria-label={`Close the ${at.kind}`} onClick={leave}>
          ×
        </Button>
      </header>
      <h2 tabIndex={-1} hidden={!deck.title} ref={isOpening ? heading : undefined}>
        <Inline text={deck.title} />
      </h2>
      <h3 tabIndex={-1} hidden={!slide.title} ref={isOpening ? undefined : heading}>
        <Inline text={slide.title} />
      </h3>
      <SlideTexts scenes={deck.scenes} slide={slide}>
        <NextLink {...open} />
      </SlideTexts>
      <div class="actions deck-actions">
        <Button id="present" onClick={() => present()}>
          Present
        </Button>
        <LinkButton onClick={edit}>{isOwn ? "Edit my deck" : "Copy to my deck"}</LinkButton>
      </div>
    </>
  );
}

export function Player() {
  const at = place.value;
  if (!at) return null;
  if (!deck.value || !slide.value) return <p class="aside opening">Opening the {at.kind}…</p>;
  return <Page key={`${at.id} ${at.part}`} at={at} deck={deck.value} slide={slide.value} />;
}
