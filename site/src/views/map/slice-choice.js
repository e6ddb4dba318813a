/** The choice of a slice: the plane of the path, or two variables. */

import { effect } from "@preact/signals";
import { byId, el } from "../../lib/dom.js";
import { rebuild } from "../../lib/reactive.js";
import { landscapeInfo } from "../../state/scene.js";
import { chosenVariables, isSliced, sliceVariables } from "../../state/views.js";

/**
 * Taking the other axis's variable swaps the two.
 * @param {number} axis
 * @param {number} index
 */
function choose(axis, index) {
  const old = sliceVariables.value ?? [0, 1];
  const next = old.map((other) => (other === index ? old[axis] : other)).with(axis, index);
  chosenVariables.value = index < 0 ? [] : next;
}

export function mountSliceChoice() {
  const selects = ["Slice along", "Second variable of the slice"].map((ariaLabel, axis) => {
    const select = el("select", { ariaLabel });
    select.onchange = () => choose(axis, Number(select.value));
    return select;
  });
  byId("zoom").prepend(...selects);

  const show = () => {
    const [across = -1, up = 0] = sliceVariables.value ?? [];
    [selects[0].value, selects[1].value] = [`${across}`, `${up}`];
    selects[0].hidden = !isSliced.value;
    selects[1].hidden = across < 0;
  };
  rebuild(
    () => landscapeInfo.value.names,
    (names) => {
      for (const select of selects) {
        select.replaceChildren(...names.map((name, index) => new Option(name, `${index}`)));
      }
      selects[0].prepend(new Option("Path’s plane", "-1"));
      show();
    },
  );
  effect(show);
}
