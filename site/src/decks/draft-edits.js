/** The edits of the draft deck. Each throws if the deck would exceed a limit. */

import { same } from "../lib/reactive.js";
import { answerTo } from "../python/ask.js";
import { withCard } from "../state/cards.js";
import { sceneIsIn } from "../state/exporting.js";
import { abridged, linkTo } from "../state/link.js";
import { ended, playing } from "../state/playback.js";
import { scene } from "../state/scene.js";
import { writeMoment, writeViews } from "../state/view-parameters.js";
import { change, newName, SCENE_LINKS } from "./draft.js";

/**
 * @import { Deck, Slide, Staged } from "../state/decks.js"
 * @import { Draft } from "./draft.js"
 */

/**
 * Return the current scene and views, normalized by Python as they will be when a slide opens.
 * The timeline's step is kept only if it is paused in mid-run, so a finished run can be replayed.
 * @returns {Promise<Staged>}
 */
export async function captured() {
  const moment = playing.value || ended.value ? "" : writeMoment();
  await sceneIsIn();
  const link = linkTo(scene.value);
  if (!link) throw new Error("This scene is too large for a slide.");
  const views = [writeViews(), moment].filter(Boolean).join("&");
  return { scene: abridged((await answerTo("scenes.read_link", { link })).scene), views };
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Staged} staged
 * @param {unknown} undoGroup
 */
export function addSlide(id, title, staged, undoGroup) {
  const slide = { id, title, scene: id, text: "", question: null, task: null };
  // A tab that merely happens to be open is not what the slide is about.
  const isEnlarged = new URLSearchParams(staged.views).has("large");
  const views = isEnlarged ? staged.views : withCard(staged.views, "");
  const add = (/** @type {Draft} */ deck) => ({
    ...deck,
    scenes: { ...deck.scenes, [id]: { ...staged, views } },
    slides: [...deck.slides, slide],
  });
  change("Added a slide.", add, undoGroup);
}

/**
 * @param {string} id
 * @param {(slide: Slide) => Partial<Slide>} edit
 * @returns {(deck: Draft) => Draft}
 */
export function onSlide(id, edit) {
  return (deck) => ({
    ...deck,
    slides: deck.slides.map((slide) => (slide.id === id ? { ...slide, ...edit(slide) } : slide)),
  });
}

/**
 * Replace one of a slide's scenes. The new one gets a new name, as other slides may use the old.
 * @param {string} id
 * @param {string} old
 * @param {Staged} staged
 * @param {Slide["task"]} [task] One that was set for that scene.
 */
export function replaceScene(id, old, staged, task) {
  const name = newName();
  const swap = onSlide(id, ({ scene, question }) => ({
    ...(task && { task }),
    scene: scene === old ? name : scene,
    question: question?.scene === old ? { ...question, scene: name } : question,
  }));
  change(task ? "Set a slide’s task." : "Replaced a slide’s scene.", (deck) =>
    swap({ ...deck, scenes: { ...deck.scenes, [name]: staged } }),
  );
}

/**
 * @param {string} id
 * @param {number} by
 */
export function moveSlide(id, by) {
  change("Moved a slide.", (deck) => {
    const [slides, at] = [[...deck.slides], deck.slides.findIndex((slide) => slide.id === id)];
    if (at >= 0 && slides[at + by]) slides.splice(at + by, 0, ...slides.splice(at, 1));
    return { ...deck, slides };
  });
}

/** @param {string} id */
export function removeSlide(id) {
  change("Removed a slide.", (deck) => ({
    ...deck,
    slides: deck.slides.filter((s) => s.id !== id),
  }));
}

/** @param {Deck} other Its slides go after the draft's own. */
export function append(other) {
  const count = other.slides.length;
  change(`Copied ${count > 1 ? `${count} slides` : "a slide"}.`, (deck) => {
    const names = new Map(
      Object.entries(other.scenes).map(([name, staged]) => {
        const isTaken = name in deck.scenes && !same(deck.scenes[name], staged);
        return [name, isTaken ? newName() : name];
      }),
    );
    const renamed = (/** @type {string} */ name) => names.get(name) ?? name;
    const relinked = JSON.stringify(other.slides).replace(
      SCENE_LINKS,
      (_, verb, name) => `](${verb}:${renamed(name)})`,
    );
    const slides = /** @type {Slide[]} */ (JSON.parse(relinked)).map((slide) => ({
      ...slide,
      id: newName(),
      scene: renamed(slide.scene),
      question: slide.question && { ...slide.question, scene: renamed(slide.question.scene) },
    }));
    const scenes = Object.entries(other.scenes).map(([name, staged]) => [renamed(name), staged]);
    return {
      title: deck.title || other.title,
      scenes: { ...deck.scenes, ...Object.fromEntries(scenes) },
      slides: [...deck.slides, ...slides],
    };
  });
}
