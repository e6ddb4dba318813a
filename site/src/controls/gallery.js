/** "Change problem": the visitor's own first, then the catalog's landscapes and ready scenes. */

import { effect } from "@preact/signals";
import { theme } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { button, el } from "../lib/dom.js";
import { hideWhile } from "../lib/reactive.js";
import { chooseLandscape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { embedded } from "../state/views.js";
import { goToBox, goToConstraints, goToEditor } from "./own-problem.js";

/** @import { Tile } from "../lib/catalog.js" */

/** @type {Record<string, string>} What stands for a box, where no picture could. */
export const EMBLEMS = {
  formula: "f(x)",
  data: "x, y",
  method: "def",
  matrix: "[A]",
  limits: "x≥0",
};

/** @type {HTMLDialogElement | undefined} Made when first wanted, so that its pictures wait too. */
let dialog;

/**
 * @param {string} title
 * @param {HTMLElement} picture
 * @param {() => unknown} choose
 */
function tile(title, picture, choose) {
  const leaveAndChoose = () => {
    dialog?.close();
    choose();
  };
  const made = button("", leaveAndChoose, { className: "tile" });
  made.append(picture, el("span", {}, title));
  return made;
}

/**
 * @param {Tile} entry
 * @param {() => unknown} choose
 */
function picturedTile({ title, thumbnail }, choose) {
  const image = el("img", { alt: "", className: "thumbnail" });
  effect(() => {
    image.src = thumbnail[theme.value];
  });
  return tile(title, image, choose);
}

/** @param {Tile & { kind: string }} entry */
function landscapeTile(entry) {
  const isCurrent = () => landscapeInfo.value.spec.kind === entry.kind;
  const sample = catalog.landscapes.find(({ spec }) => spec.kind === entry.kind);
  const made = picturedTile(entry, () => sample && !isCurrent() && chooseLandscape(sample));
  effect(() => {
    made.ariaCurrent = isCurrent() ? "true" : null;
  });
  return made;
}

/** @param {Tile & { link: string }} entry */
function sceneTile(entry) {
  return picturedTile(entry, () => {
    location.hash = `${entry.link}&play`;
  });
}

function ownTiles() {
  /** @type {(name: string, title: string, go?: () => unknown) => HTMLElement} */
  const own = (name, title, go = () => goToBox(name)) =>
    tile(title, el("span", { className: "thumbnail", ariaHidden: "true" }, EMBLEMS[name]), go);
  const method = own("method", "Write a method", goToEditor);
  hideWhile(method, () => embedded.value?.includes("code") === false);
  return [
    own("formula", "Type a formula"),
    own("limits", "Set constraints", goToConstraints),
    own("data", "Fit your data"),
    method,
    own("matrix", "Paste a matrix"),
  ];
}

/**
 * @param {string} title
 * @param {HTMLElement[]} tiles
 */
function group(title, tiles, className = "") {
  return el("section", { className }, el("h3", {}, title), el("div", {}, ...tiles));
}

function build() {
  const made = el("dialog", { id: "gallery", className: "gallery", ariaLabel: "Choose a problem" });
  const close = button("×", () => made.close(), { className: "icon", ariaLabel: "Close" });
  made.append(
    el(
      "div",
      {},
      el("header", {}, el("h2", {}, "Choose a problem"), close),
      group("Your own", ownTiles(), "own"),
      ...catalog.groups.map(({ title, tiles }) => group(title, tiles.map(landscapeTile))),
      group("Ready scenes", catalog.ready.map(sceneTile), "scenes"),
    ),
  );
  // Its content fills it, so a click on the dialog itself is one on the backdrop.
  made.onclick = ({ target }) => target === made && made.close();
  addEventListener("hashchange", () => made.close());
  document.body.append(made);
  return made;
}

export function openGallery() {
  dialog ??= build();
  dialog.showModal();
  dialog.querySelector("section")?.querySelector("button")?.focus();
}
