import { effect } from "@preact/signals";
import { aside, el } from "../../lib/dom.js";
import { aboutSelectedBall } from "../../state/runs.js";
import { nameOf, selectedBall } from "../../state/scene.js";
import { bestByTheory } from "../../widgets/best-by-theory.js";
import { table } from "../../widgets/pieces.js";

/**
 * @typedef {object} Comparison
 * @property {"exact" | "local" | null} scope
 * @property {string[][]} rows A label, what theory says, and what was measured.
 * @property {string[]} notes
 * @property {Record<string, Float64Array> | null} lines
 * @property {number | null} floor
 */

/**
 * @param {HTMLElement} host
 * @param {{ value: boolean }} isOpen
 */
export function mount(host, isOpen) {
  const answer = aboutSelectedBall("theory.compare", () => isOpen.value && {});
  const body = el("div", { className: "fields" });
  host.append(body, el("div", { className: "actions" }, bestByTheory()));
  effect(() => {
    /** @type {Comparison | null} */
    const comparison = answer.value.value;
    if (!comparison) return body.replaceChildren(answer.value.error?.message ?? "");
    const { scope, rows, notes } = comparison;
    const headings = [
      nameOf(selectedBall.value, Infinity),
      scope === "local" ? "local theory" : "theory",
    ];
    body.replaceChildren(
      rows.length ? table([...headings, "measured"], rows) : "",
      ...notes.map((note) => aside(note)),
    );
  });
}
