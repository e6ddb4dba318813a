import { effect } from "@preact/signals";
import { aside, button, el, setText } from "../../lib/dom.js";
import { abandonContest, entries, ranked, tune } from "../../state/contest.js";
import { ballNumbered, nameOf, scene } from "../../state/scene.js";
import { unit } from "../../state/views.js";
import { table } from "../../widgets/pieces.js";

/** @import { Entry } from "../../state/contest.js" */

const INVITATION =
  "A race at untuned settings proves little. Give every ball the same number of trials to find " +
  "its best setting, and compare those.";

/** @param {[number, Entry]} entry */
function row([number, { best = "", results, error = "", good = "" }]) {
  const ball = ballNumbered(number);
  const shown = results?.[unit.value] ?? error;
  const evaluations = results && results.evaluation !== shown ? results.evaluation : "";
  const outcome = el("span", {}, shown, el("small", {}, evaluations));
  return [ball ? `${number} ${nameOf(ball, 0)}` : "", best, outcome, good];
}

/** @param {HTMLElement} host */
export function mount(host) {
  const [note, results] = [aside(), el("div", { className: "results" })];
  const begin = button("Tune all by search", () => tune(scene.value.balls));
  const stop = button("Stop the search", abandonContest);
  const progress = el("progress", { max: 1, ariaLabel: "Search" });
  Object.assign(results, { tabIndex: 0, role: "group", ariaLabel: "Results" });
  host.append(el("div", { className: "lead" }, begin, stop, progress), results, note);

  effect(() => {
    const all = [...entries.value];
    const finished = ranked.value;
    const searching = finished.length < all.length;
    begin.hidden = searching;
    stop.hidden = !searching;
    progress.hidden = !searching;
    progress.value = all.reduce((sum, [, { share }]) => sum + share / all.length, 0);
    setText(note, finished[0]?.[1].method ?? INVITATION);
    results.hidden = finished.length === 0;
    results.replaceChildren(
      table(["ball", "best setting", "result", "good step sizes"], finished.map(row)),
    );
  });
}
