/** The "subject to" box under the formula. */

import { computed } from "@preact/signals";
import { enterLandscape, reshape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { labelled } from "../widgets/fields.js";
import { readingButtons } from "../widgets/readings.js";
import { typedBox } from "./typed-box.js";

const accepted = computed(() => landscapeInfo.value.spec.subject_to ?? "");
const { box, problem, refused, send, handOver } = typedBox(
  "subject_to",
  accepted,
  submit,
  ({ text, error }) => readingButtons(error, (answer) => submit(text, answer)),
);

/**
 * A refusal leaves the scene as it was.
 * @param {string} text
 * @param {{ names?: string[] }} [answer]
 */
async function submit(text, answer) {
  const subject_to = text.trimEnd() || undefined;
  const error = await reshape(
    () => ({ subject_to, ...answer }),
    (next) => handOver(subject_to ?? "", () => enterLandscape(next)),
  );
  refused.value = error ? { text, error } : null;
}

/** What was refused under the last formula may suit a new one. */
export function tryConstraintsAgain() {
  if (refused.peek()?.text === box.value) send();
}

export function constraintsField() {
  const example = computed(() => {
    const [x, y] = landscapeInfo.value.names;
    return y ? `such as ${x} ≥ 0, ${x} + ${y} ≤ 1` : `such as 0 ≤ ${x} ≤ 1`;
  });
  example.subscribe((text) => {
    box.placeholder = text;
  });
  return labelled("subject to", box, "formula constraints", problem);
}
