/** The Step tab: what the selected ball's next step does, in words. The stage draws it. */

import { byId } from "../../lib/dom.js";
import { whole } from "../../lib/numbers.js";
import { closeup } from "../../state/closeup.js";
import { moveTo } from "../../state/playback.js";
import { nameOf, selectedBall } from "../../state/scene.js";
import { FactTable, LinkButton } from "../../widgets/basics.jsx";
import { SearchInset } from "../search/search.jsx";

/** The click removes the button, so the panel takes the focus. */
function rewind() {
  moveTo(0);
  byId("panel-inspector").focus({ preventScroll: true });
}

export function Inspector() {
  if (!closeup.value) return null;
  const { step, isLast, sentence, rows, facts } = closeup.value;
  return (
    <>
      <p class="caption">
        {nameOf(selectedBall.value, step)} at step {whole(step)}
        {!isLast && ", and its next move"}
      </p>
      <p class="step-story">{sentence}</p>
      {isLast && step > 0 && <LinkButton onClick={rewind}>Show the first step</LinkButton>}
      <SearchInset />
      <FactTable rows={[...rows, ...facts]} />
    </>
  );
}
