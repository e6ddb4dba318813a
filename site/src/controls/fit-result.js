/** A fit's answer: the best parameters with their errors, beside those of the selected ball. */

import { effect } from "@preact/signals";
import { catalog } from "../lib/catalog.js";
import { aside, byId, el, linkButton, problemLine, setText } from "../lib/dom.js";
import { whole } from "../lib/numbers.js";
import { rebuild, watch } from "../lib/reactive.js";
import { ballInFit, details, detailsAreCurrent } from "../state/fit-details.js";
import { addMethod, hasRoom } from "../state/race.js";
import { refusalOfMethod, scene } from "../state/scene.js";
import { copyButton } from "../widgets/pieces.js";

const RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {string} figure Such as −1.5·10⁻⁵, which a spreadsheet wants as -1.5e-5. */
function plain(figure) {
  return figure
    .replace(/(·?)10(?=[⁻⁰¹²³⁴-⁹])/, (_, times) => (times ? "e" : "1e"))
    .replace(/[⁻⁰¹²³⁴-⁹]/g, (raised) => "-0123456789"[RAISED.indexOf(raised)])
    .replace("−", "-")
    .replaceAll(",", "");
}

/** @param {HTMLTableElement} table */
function asText(table) {
  const cell = (/** @type {HTMLTableCellElement} */ { tagName, textContent }) =>
    tagName === "TD" ? plain(textContent ?? "").replace("–", "") : textContent;
  return [...table.rows].map((row) => [...row.cells].map(cell).join("\t")).join("\n");
}

/** @param {Pick<import("../state/fit-details.js").Details, "parameters" | "best" | "scores" | "isLocal">} fit */
function resultTable({ parameters, best, scores, isLocal }) {
  const heading = (text = "") => el("th", { scope: "col" }, text);
  const ballHeading = heading();
  const ballCells = [...parameters, ...scores].map(() => el("td", { className: "of-ball" }));
  const row = (/** @type {string} */ name, /** @type {number} */ i) => {
    const [value, error] = best?.[i] ?? [scores[i - parameters.length]?.[1] ?? "", " "];
    const ofBest = [
      el("td", { className: "best" }, value || "–"),
      el("td", {}, error.trim() || (error ? "" : "–")),
    ];
    return el("tr", {}, el("th", { scope: "row" }, name), ...(best ? ofBest : []), ballCells[i]);
  };
  watch(() => {
    const now = ballInFit.value;
    setText(ballHeading, now ? `ball, step\u00a0${whole(now.step)}` : "ball");
    ballCells.forEach((cell, i) => {
      const score = now?.scores[i - parameters.length] ?? "";
      const [shared, rest, power] = now?.cells[i] ?? [score, "", ""];
      cell.replaceChildren(shared, rest && el("span", { className: "unearned" }, rest), power);
    });
  });
  const ofBest = best ? [heading(isLocal ? "best found" : "best fit"), heading("std. error")] : [];
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("td"), ...ofBest, ballHeading)),
    el("tbody", {}, ...parameters.map(row)),
    el("tfoot", {}, ...scores.map(([name], i) => row(name, parameters.length + i))),
  );
}

function solverButton() {
  const problem = problemLine();
  const add = async () => setText(problem, await addMethod(details.value?.solver ?? ""));
  const offer = linkButton("", add);
  effect(() => {
    const { solver = "" } = details.value ?? {};
    const isRacing = scene.value.balls.some(({ method }) => method === solver);
    offer.hidden = !solver || isRacing || !hasRoom.value || Boolean(refusalOfMethod(solver));
    setText(offer, `Race ${catalog.methods[solver]?.title ?? ""}`);
    setText(problem, "");
  });
  return [offer, problem];
}

export function fitResult() {
  // It scrolls, so the keyboard must be able to reach it.
  const grid = el("div", { className: "grid", tabIndex: 0, role: "group", ariaLabel: "Result" });
  const remarks = el("div");
  const key = aside("The ball’s light digits are not the best fit’s.");
  const copy = copyButton("Copy the table", () => {
    const table = grid.querySelector("table");
    return table ? asText(table) : "";
  });
  // The data box is long, and on a wide screen it pushes the balls out of sight.
  const toBalls = linkButton("Set the step size", () => byId("race").focus());
  const actions = el("div", { className: "actions" }, copy, toBalls, ...solverButton());
  const host = el("div", { className: "fitted" }, grid, remarks, actions, key);
  rebuild(
    () => details.value && { ...details.value, conditioning: null },
    (fit) => {
      host.hidden = !fit;
      grid.replaceChildren(fit ? resultTable(fit) : "");
      const said = (fit?.remarks ?? []).map((text) => el("p", { className: "remark" }, text));
      remarks.replaceChildren(...said);
    },
  );
  effect(() => {
    host.ariaBusy = String(Boolean(details.value) && !detailsAreCurrent.value);
    key.hidden = !ballInFit.value?.cells.some(([, rest]) => rest);
  });
  return host;
}
