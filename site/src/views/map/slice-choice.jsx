/** The choice of a slice: the plane of the path, or two variables. */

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

export function SliceChoice() {
  if (!isSliced.value) return null;
  return (sliceVariables.value ?? [-1]).map((chosen, axis) => (
    <select
      aria-label={axis ? "Second variable of the slice" : "Slice along"}
      value={chosen}
      onChange={(event) => choose(axis, Number(event.currentTarget.value))}
    >
      {axis === 0 && <option value={-1}>Path’s plane</option>}
      {landscapeInfo.value.names.map((name, index) => (
        <option value={index}>{name}</option>
      ))}
    </select>
  ));
}
