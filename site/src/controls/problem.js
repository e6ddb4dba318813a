/** The card that names the problem, and leads to the gallery and to the conditions. */

import { effect } from "@preact/signals";
import { theme } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId, el, setText } from "../lib/dom.js";
import { rebuild } from "../lib/reactive.js";
import { chooseLandscape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { mountConditions } from "./conditions.js";
import { EMBLEMS, openGallery } from "./gallery.js";
import { mountOwnProblem } from "./own-problem.js";

/** @param {{ kind: string }} one */
const isCurrent = ({ kind }) => kind === landscapeInfo.value.spec.kind;

export function nextLandscape() {
  const at = catalog.landscapes.findIndex(({ spec }) => isCurrent(spec));
  chooseLandscape(catalog.landscapes[(at + 1) % catalog.landscapes.length]);
}

export function mountProblem() {
  const tiles = catalog.groups.flatMap(({ tiles }) => tiles);
  rebuild(
    () => ({ src: tiles.find(isCurrent)?.thumbnail[theme.value], box: landscapeInfo.value.box }),
    ({ src, box }) =>
      byId("problem-thumbnail").replaceChildren(src ? el("img", { alt: "", src }) : EMBLEMS[box]),
  );
  effect(() => {
    setText(byId("problem-title"), landscapeInfo.value.title);
    setText(byId("facts"), landscapeInfo.value.facts);
    byId("facts").title = landscapeInfo.value.facts;
  });
  byId("change-problem").onclick = openGallery;
  mountConditions();
  mountOwnProblem();
}
