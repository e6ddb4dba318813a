/** The contest: every ball at the best setting that a search found, ranked as the cards are. */

import { ballColor } from "../../lib/appearance.js";
import { abandonContest, entries, ranked, tune } from "../../state/contest.js";
import { ballNumbered, nameOf, scene } from "../../state/scene.js";
import { unit } from "../../state/views.js";
import { Button, FactTable } from "../../widgets/basics.jsx";

/** @param {number} number */
function nameOfBall(number) {
  const ball = ballNumbered(number);
  return ball ? nameOf(ball, 0) : "";
}

/** @param {(typeof ranked.value)[number]} entry */
function Row({ number, ordinal, best, results, error }) {
  const result = results?.[unit.value];
  return (
    <li style={{ "--accent": ballColor(number) }}>
      <span class={ordinal === "1st" ? "rank first" : "rank"}>{ordinal}</span>
      <span class="dot">{number}</span>
      <span class="who">{nameOfBall(number)}</span>
      <strong>{result}</strong>
      <small>{best ?? error}</small>
      <small>{results?.evaluation !== result && results?.evaluation}</small>
    </li>
  );
}

export function Contest() {
  const all = [...entries.value.values()];
  const found = ranked.value.filter(({ results }) => results);
  return (
    <>
      <div class="lead">
        {ranked.value.length < all.length ? (
          <>
            <Button onClick={abandonContest}>Stop the search</Button>
            <progress
              aria-label="Search"
              max={all.length}
              value={all.reduce((sum, { share }) => sum + share, 0)}
            />
          </>
        ) : (
          <>
            <Button onClick={() => tune(scene.value.balls)}>Tune all by search</Button>
            <p class="caption">{found[0]?.budget}</p>
          </>
        )}
      </div>
      {ranked.value.length > 0 ? (
        <ol class="results" aria-label="Results">
          {ranked.value.map((entry) => (
            <Row key={entry.number} {...entry} />
          ))}
        </ol>
      ) : (
        <p class="aside">
          A race at untuned settings proves little. Give every ball the same number of trials to
          find its best setting, and compare those.
        </p>
      )}
      {found.length > 0 && (
        <details>
          <summary>Good step sizes, and the rules</summary>
          <FactTable rows={found.map(({ number, good }) => [nameOfBall(number), good])} />
          <p class="aside">{found[0].method}</p>
        </details>
      )}
    </>
  );
}
