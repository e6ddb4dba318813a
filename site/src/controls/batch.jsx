/** How many rows of data each of the selected ball's gradients reads, and how they are drawn. */

import { whole } from "../lib/numbers.js";
import { propose } from "../state/edits.js";
import { allows } from "../state/locks.js";
import { landscapeInfo, selectedBall } from "../state/scene.js";
import { ballKey, onBall } from "../state/values.js";
import { ChoiceField, NumberField } from "../widgets/field.jsx";

const DRAWS = [
  { value: false, label: "with replacement" },
  { value: true, label: "shuffled" },
];

/** @type {(name: "batch" | "shuffle", value: unknown) => Promise<string>} */
function draw(name, value) {
  const { number } = selectedBall.value;
  const change = onBall(number, (ball) => ({ ...ball, [name]: value }));
  return propose({ change, sets: [ballKey(number, `own ${name}`)], rewinds: "unless ended" });
}

export function BatchFields() {
  const { rows } = landscapeInfo.value;
  const { batch, shuffle } = selectedBall.value;
  if (!rows) return null;
  const disabled = !allows("batch");
  return (
    <div class="pair batch-fields">
      <NumberField
        label="batch size"
        value={batch}
        empty={`all ${whole(rows)}`}
        isWhole
        disabled={disabled}
        propose={(size) => draw("batch", size)}
      />
      {batch !== null && (
        <ChoiceField
          label="drawn"
          options={DRAWS}
          value={shuffle}
          disabled={disabled}
          set={(on) => draw("shuffle", on)}
        />
      )}
    </div>
  );
}
