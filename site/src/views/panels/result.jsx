/** A fit's answer: its equation, its parameters with their errors, and its residuals. */

import { signal, useSignal } from "@preact/signals";
import { inks } from "../../lib/appearance.js";
import { catalog } from "../../lib/catalog.js";
import { whole } from "../../lib/numbers.js";
import { PRIORITY, useQuery } from "../../python/ask.js";
import { ballPosition, details, detailsAreCurrent } from "../../state/fit-details.js";
import { askForForm } from "../../state/forms.js";
import { allowed } from "../../state/locks.js";
import { trainInstead } from "../../state/network.js";
import { editsAreIn } from "../../state/queues.js";
import { addMethod, hasRoom } from "../../state/race.js";
import { refusalOfMethod, scene } from "../../state/scene.js";
import { fitSpec, hasOwnTable, reading } from "../../state/tables.js";
import { showPanel } from "../../state/views.js";
import { CopyButton, LinkButton, scrollable, Terms } from "../../widgets/basics.jsx";
import { Canvas } from "../../widgets/canvas.jsx";
import { Classify } from "../../widgets/classify.jsx";
import { Problem } from "../../widgets/field.jsx";
import { drawResidualPlot } from "../model/picture.js";

/** @import { FitDetails } from "../../types.js" */

const showsAllDigits = signal(false);

/** @param {{ fit: FitDetails }} props */
function Parameters({ fit: { parameters, best, rounded, scores, isLocal } }) {
  const standing = useQuery("fitting.standing", ballPosition, {
    priority: PRIORITY.ball,
    subject: ({ landscape, ball }) => [landscape, ball],
  });
  const ball = standing.value.value;
  const shown = showsAllDigits.value ? best : rounded;
  const hasErrors = best?.some(([, error]) => error);
  return (
    <div class="grid" {...scrollable("Parameters")}>
      <table>
        <thead>
          <tr>
            <td />
            <th scope="col">{shown && isLocal ? "best found" : "best fit"}</th>
            {hasErrors && (
              <th scope="col" class="error">
                ± std. error
              </th>
            )}
            <th scope="col" title="Digits that differ from the best fit’s are lighter.">
              {ball ? `ball, step\u00a0${whole(ball.step)}` : "ball"}
            </th>
          </tr>
        </thead>
        <tbody>
          {parameters.map((name, i) => {
            const [value, error] = shown?.[i] ?? [];
            const [shared, rest, power] = ball?.cells[i] ?? [];
            return (
              <tr>
                <th scope="row">{name}</th>
                <td class="best">{value || "–"}</td>
                {hasErrors && <td class="error">{error && `± ${error}`}</td>}
                <td class="of-ball">
                  {shared}
                  <span class="unearned">{rest}</span>
                  {power}
                </td>
              </tr>
            );
          })}
        </tbody>
        <tfoot>
          {scores.map(([name, value], i) => (
            <tr>
              <th scope="row">{name}</th>
              <td class="best">{value || "–"}</td>
              {hasErrors && <td />}
              <td class="of-ball">{ball?.scores[i]}</td>
            </tr>
          ))}
        </tfoot>
      </table>
    </div>
  );
}

function Residuals() {
  const answer = useQuery("model.residuals", () => fitSpec.value && { landscape: fitSpec.value }, {
    priority: PRIORITY.panel,
    subject: ({ landscape }) => landscape,
  });

  /** @type {Parameters<typeof Canvas>[0]["draw"]} */
  const draw = (context, size) => {
    const plot = answer.value.value?.plot;
    if (plot) drawResidualPlot(context, plot, size, inks.value);
  };
  const plot = answer.value.value?.plot;
  return (
    <figure class="residuals" hidden={!plot}>
      <figcaption class="aside">{plot?.caption}</figcaption>
      <Canvas draw={draw} label={`The residuals against ${plot?.axes[0]}`} />
    </figure>
  );
}

/** @returns {Promise<string>} Why not, or "". */
async function trainNetwork() {
  await editsAreIn();
  return reading.value ? trainInstead(reading.value.source, reading.value.chosen?.[1] ?? null) : "";
}

/** @param {{ solver: string }} props The method that is made for fits. */
function NextSteps({ solver }) {
  const problem = useSignal("");
  const isRacing = scene.value.balls.some(({ method }) => method === solver);
  return (
    <div class="actions">
      {!isRacing && hasRoom.value && !refusalOfMethod(solver) && (
        <LinkButton onClick={async () => (problem.value = await addMethod(solver))}>
          Race {catalog.methods[solver].title}
        </LinkButton>
      )}
      {hasOwnTable.value && (
        <LinkButton onClick={async () => (problem.value = await trainNetwork())}>
          Train a network on it
        </LinkButton>
      )}
      <Classify reading={reading.value} />
      <Problem>{problem.value}</Problem>
    </div>
  );
}

export function Result() {
  const fit = details.value;
  if (!fit) return <p class="absent">Fitting…</p>;
  const { slips = [], preview } = reading.value ?? {};
  return (
    <div class="fitted" aria-busy={!detailsAreCurrent.value}>
      <div class="equation" {...scrollable("Equation")}>
        <Terms tree={fit.equation} />
      </div>
      {[...slips, ...(preview?.remarks ?? [])].map((doubt) => (
        <p class="remark">{doubt}</p>
      ))}
      <Parameters fit={fit} />
      <p class="aside">
        {[fit.rows, ...fit.remarks].join(" ")}{" "}
        {Boolean(preview?.leftOut?.rows.length) && (
          <LinkButton class="link inline" onClick={() => showPanel("data")}>
            See what was left out
          </LinkButton>
        )}
      </p>
      <Residuals />
      <div class="actions">
        {!allowed.value && (
          <LinkButton onClick={() => askForForm("data", ".formula textarea")}>
            Change the model
          </LinkButton>
        )}
        {fit.best && (
          <>
            <LinkButton onClick={() => (showsAllDigits.value = !showsAllDigits.value)}>
              {showsAllDigits.value ? "Fewer digits" : "All digits"}
            </LinkButton>
            <CopyButton text={() => fit.copied}>Copy the numbers</CopyButton>
          </>
        )}
      </div>
      {!allowed.value && <NextSteps solver={fit.solver} />}
    </div>
  );
}
