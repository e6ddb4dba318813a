/** The chart, and the tabs under it. Each panel's code is loaded when it is first opened. */

import { effect } from "@preact/signals";
import { button, byId, el, linkButton } from "../../lib/dom.js";
import { whenFirst } from "../../lib/lazy.js";
import { hideWhile } from "../../lib/reactive.js";
import { python } from "../../python/ask.js";
import {
  enlargedPanel,
  namedPanels,
  openPanel,
  PANEL_NAMES,
  panelIsOpen,
  showPanel,
} from "../../state/views.js";
import * as checks from "./checks.js";

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {() => Promise<{ mount: (host: HTMLElement, isOpen: { value: boolean }) => void }>} load
 * @property {boolean} [wide] Whether it can be given the stage.
 * @property {boolean} [early] Loaded once Python is idle, so that its first picture comes at once.
 */

/** @type {Record<string, Panel>} */
const PANELS = {
  checks: { title: "Checks", load: async () => checks },
  theory: { title: "Theory", load: () => import("./theory.js") },
  tuning: { title: "Tuning", load: () => import("./tuning.js"), wide: true, early: true },
  contest: { title: "Contest", load: () => import("./contest.js"), wide: true },
  inspector: { title: "Step", load: () => import("./inspector.js") },
  table: { title: "Table", load: () => import("./table.js"), wide: true },
  code: { title: "Code", load: () => import("./code.js"), wide: true },
};

/**
 * Open a panel and bring it into view.
 * @param {string} name
 */
export function revealPanel(name) {
  showPanel(name);
  byId(`tab-${name}`).focus({ preventScroll: true });
  byId("panels").scrollIntoView({ block: "nearest" });
}

/** @param {string} name A panel, or "" for the picture. */
function giveStage(name) {
  const moved = name || enlargedPanel.value;
  enlargedPanel.value = name;
  // The focus goes with the panel, or to its tab if another has been opened meanwhile.
  byId(`${name || openPanel.value === moved ? "panel" : "tab"}-${moved}`).focus({
    preventScroll: true,
  });
}

/** @param {string} name */
function tabFor(name) {
  const tab = button(PANELS[name].title, () => showPanel(name), { id: `tab-${name}`, role: "tab" });
  tab.setAttribute("aria-controls", `panel-${name}`);
  tab.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.stopPropagation();
    revealPanel(PANEL_NAMES.at((PANEL_NAMES.indexOf(name) + by) % PANEL_NAMES.length) ?? name);
  };
  effect(() => {
    const isOpen = openPanel.value === name;
    tab.ariaSelected = String(isOpen);
    tab.tabIndex = isOpen ? 0 : -1;
    tab.classList.toggle("marked", !isOpen && namedPanels.value.includes(name));
  });
  return tab;
}

/** @param {string} name */
function panelFor(name) {
  const { title, load, wide, early } = PANELS[name];
  const host = el("div", { id: `panel-${name}`, className: "panel", role: "tabpanel" });
  Object.assign(host, { ariaLabel: title, tabIndex: 0 });
  const isOpen = panelIsOpen(name);
  const isLarge = () => Boolean(wide) && enlargedPanel.value === name;
  const enlarge = button("Enlarge", () => giveStage(name), { className: "link enlarge" });
  enlarge.ariaLabel = "Enlarge on the stage";
  const back = linkButton("Back to the picture", () => giveStage(""), {
    title: "Esc",
  });
  const heading = el("header", {}, title, back);
  const note = el("p", { className: "absent" }, `${title} is on the stage now.`);

  effect(() => {
    const [stage, tabs] = [byId("enlarged"), byId("panels")];
    if (isLarge() && host.parentNode !== stage) {
      stage.replaceChildren(heading, host);
      tabs.append(note);
    } else if (!isLarge() && host.parentNode !== tabs) tabs.append(host);
    host.hidden = !isOpen.value;
    enlarge.hidden = isLarge();
    note.hidden = !(isLarge() && openPanel.value === name);
  });
  whenFirst(
    () => isOpen.value || (Boolean(early) && python.hasRested.value),
    host,
    async () => {
      (await load()).mount(host, isOpen);
      if (wide) host.prepend(enlarge);
    },
  );
}

export function mountPanels() {
  byId("panel-tabs").append(...PANEL_NAMES.map(tabFor));
  checks.mountBadge(() => revealPanel("checks"));
  for (const name of PANEL_NAMES) panelFor(name);
  hideWhile(byId("enlarged"), () => !PANELS[enlargedPanel.value]?.wide);
  document.addEventListener("keydown", ({ key, defaultPrevented }) => {
    const isTaken = defaultPrevented || document.querySelector("dialog[open]");
    if (key === "Escape" && enlargedPanel.value && !isTaken) giveStage("");
  });
  const chart = byId("panel-charts");
  const promise = "A chart of the loss, the height of the ball at each step, will be drawn here.";
  chart.append(el("p", { className: "chart-promise" }, promise));
  // The chart's code must not compete with Python's download.
  whenFirst(
    () => python.health.value.state === "ready",
    chart,
    async () => (await import("./charts.js")).mount(chart),
  );
}
