/** The Theory tab: what theory predicts for the selected ball, beside what was measured. */

import { useOwned } from "../../lib/hooks.js";
import { aboutSelectedBall } from "../../state/runs.js";
import { nameOf, selectedBall } from "../../state/scene.js";
import { FactTable } from "../../widgets/basics.jsx";
import { BestByTheory } from "../../widgets/best-by-theory.jsx";

export function Theory() {
  const answer = useOwned(() => aboutSelectedBall("theory.compare", () => ({})));
  const comparison = answer.value.value;
  const { scope, rows = [], notes = [] } = comparison ?? {};
  const name = nameOf(selectedBall.value, Infinity);
  return (
    <>
      <div class="fields">
        {!comparison && answer.value.error?.message}
        {rows.length > 0 && (
          <FactTable
            headings={[name, scope === "local" ? "local theory" : "theory", "measured"]}
            rows={rows}
          />
        )}
        {notes.map((note) => (
          <p class="aside">{note}</p>
        ))}
      </div>
      <div class="actions">
        <BestByTheory />
      </div>
    </>
  );
}
