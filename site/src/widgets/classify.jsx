/**
 * Offers to train a network on a column of several classes, which a fitted model cannot predict.
 */

import { useSignal } from "@preact/signals";
import { LinkButton } from "./basics.jsx";
import { Problem } from "./field.jsx";

const MOST_OFFERED = 3;

/** @param {{ reading: import("../state/tables.js").Reading | null }} props */
export function Classify({ reading }) {
  const problem = useSignal("");
  if (!reading?.classifiable?.length) return null;
  /** @param {string} target */
  const train = async (target) => {
    const { trainInstead } = await import("../state/network.js");
    problem.value = await trainInstead(reading.source, target);
  };
  return (
    <>
      {reading.classifiable.slice(-MOST_OFFERED).map((name) => (
        <LinkButton onClick={() => train(name)}>Classify {name} with a network</LinkButton>
      ))}
      <Problem>{problem.value}</Problem>
    </>
  );
}
