/** The card that names the problem, and leads to the gallery and to the conditions. */

import { effect } from "@preact/signals";
import { render } from "preact";
import { theme } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { chooseLandscape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { Button } from "../widgets/basics.jsx";
import { Conditions, ConditionsButton, closeOnEscape, showsConditions } from "./conditions.jsx";
import { EMBLEMS, openGallery } from "./gallery.jsx";
import { mountOwnProblem } from "./own-problem.jsx";

/** @param {{ kind: string }} one */
const isCurrent = ({ kind }) => kind === landscapeInfo.value.spec.kind;

export function nextLandscape() {
  const at = catalog.landscapes.findIndex(({ spec }) => isCurrent(spec));
  chooseLandscape(catalog.landscapes[(at + 1) % catalog.landscapes.length]);
}

function ProblemCard() {
  const { title, facts, box } = landscapeInfo.value;
  const src = catalog.groups.flatMap(({ tiles }) => tiles).find(isCurrent)?.thumbnail[theme.value];
  return (
    <>
      <span id="problem-thumbnail" class="thumbnail" aria-hidden="true">
        {src ? <img alt="" src={src} /> : EMBLEMS[box]}
      </span>
      <h2 id="problem-title" aria-live="polite">
        {title}
      </h2>
      <p id="facts" title={facts}>
        {facts}
      </p>
      <div>
        <Button
          id="change-problem"
          aria-haspopup="dialog"
          title="L goes to the next one"
          onClick={openGallery}
        >
          Change problem
        </Button>
        <ConditionsButton />
      </div>
    </>
  );
}

export function mountProblem() {
  const conditions = byId("conditions");
  render(<ProblemCard />, byId("problem"));
  render(<Conditions />, conditions);
  conditions.onkeydown = closeOnEscape;
  effect(() => {
    conditions.hidden = !showsConditions.value;
  });
  mountOwnProblem();
}
