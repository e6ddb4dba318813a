/** The L1 penalty on the visitor's own formula or function. */

import { enterInPlace, reshape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { NumberField } from "../widgets/field.jsx";

export function PenaltyField() {
  const { l1 } = landscapeInfo.value.spec;
  const isEach = Array.isArray(l1);
  return (
    <NumberField
      label="L1 penalty"
      value={isEach ? null : (l1 ?? null)}
      propose={async (to) =>
        (await reshape(() => ({ l1: to || undefined }), enterInPlace))?.message ?? ""
      }
      empty={isEach ? "one for each variable" : "none"}
    />
  );
}
