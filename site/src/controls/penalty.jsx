/** The L1 penalty and the constraints of the visitor's own formula or function. */

import { computed } from "@preact/signals";
import { enterInPlace, enterLandscape, reshape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { NumberField } from "../widgets/field.jsx";
import { typedText } from "./typed-box.jsx";

/** @import { LandscapeSpec } from "../types.js" */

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

/**
 * Return the text of a box of constraints, and the function that submits it.
 * @param {import("@preact/signals").ReadonlySignal<LandscapeSpec | null>} spec
 * @param {Parameters<typeof reshape>[2]} [fit] As `reshape` takes it.
 */
export function typedConstraints(spec, fit) {
  const constraints = typedText(
    computed(() => spec.value?.subject_to ?? ""),
    constrain,
  );
  /** @type {(text: string, answer?: object) => Promise<void>} The answer is to a question about a word. */
  async function constrain(text, answer) {
    const subject_to = text.trimEnd() || undefined;
    const error = await reshape(
      () => ({ subject_to, ...answer }),
      (next) => constraints.handOver(subject_to ?? "", () => enterLandscape(next)),
      fit,
    );
    constraints.refused.value = error ? { text, error } : null;
  }
  return { constraints, constrain };
}
