import { ballNow, limit } from "../state/ball-now.js";
import { entries, tune } from "../state/contest.js";
import { adopt, apply } from "../state/edits.js";
import { selectedBall } from "../state/scene.js";
import { LinkButton } from "./basics.jsx";

/** Offers theory's best settings. Local theory ignores the path to the minimum, so a search is offered too. */
export function BestByTheory() {
  const { best, exact } = limit.value ?? {};
  if (!best) return null;
  const { number } = ballNow.value;
  const entry = entries.value.get(number);
  const isSearching = Boolean(entry && !entry.results && !entry.error);
  return (
    <span class="actions">
      <LinkButton onClick={() => apply(adopt(number, best))}>
        {exact ? "Best by theory" : "Best by local theory"}
      </LinkButton>
      {!exact && (
        <>
          <LinkButton disabled={isSearching} onClick={() => tune([selectedBall.value])}>
            {isSearching ? "Searching…" : "Best measured"}
          </LinkButton>
          <small>Local theory holds only near the minimum. A search runs from your start.</small>
        </>
      )}
    </span>
  );
}
