/** One card for each ball. The selected one holds the sliders. */

import { computed, effect } from "@preact/signals";
import { ballColor } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { button, byId, el, linkButton, setText } from "../lib/dom.js";
import { figure, whole } from "../lib/numbers.js";
import { rebuild, stable, watch } from "../lib/reactive.js";
import { switchMethod } from "../state/edits.js";
import { notice } from "../state/notice.js";
import { followOwnBalls } from "../state/own.js";
import { endingShown, step } from "../state/playback.js";
import { addBall, raceAll, removeBall } from "../state/race.js";
import { runners } from "../state/runs.js";
import {
  ballNumbered,
  controlsOf,
  frozenAt,
  isRacing,
  nameOf,
  OWN,
  refusalOfMethod,
  scene,
  selectedBall,
  selectedNumber,
} from "../state/scene.js";
import { standingShown } from "../state/standings.js";
import { soloed, unit } from "../state/views.js";
import { ballSettings } from "./ball-settings.js";

const MOST_CHANGES_NAMED = 2;

const selected = computed(() => selectedBall.value.number);

/**
 * What tells a ball from another of its method while its sliders are out of sight.
 * @param {import("../types.js").Ball} ball
 */
function mainSettings(ball) {
  const { settings, schedule } = ball;
  return Object.entries(controlsOf(ball))
    .flatMap(([name, control]) => {
      if (control.widget !== "slider" || control.folded || !settings[name]) return [];
      const from = name === "lr" && schedule ? [schedule.warmup ? "up\u00a0to" : "from"] : [];
      return [control.symbol || name, ...from, figure(Number(settings[name]))].join("\u00a0");
    })
    .join(", ");
}

/**
 * Name a ball's mid-run changes, such as "β 0.8 from step 12".
 * @param {import("../types.js").Ball} ball
 */
function changesText(ball) {
  const controls = controlsOf(ball);
  const named = ball.changes.slice(-MOST_CHANGES_NAMED).map(({ step, settings }) => {
    const values = Object.entries(settings).map(([name, value]) => {
      const control = controls[name];
      if (control?.widget === "slider") return `${control.symbol || name} ${figure(Number(value))}`;
      const option = control?.options.find((one) => one.value === value);
      return `${name} ${option?.label || (typeof value === "boolean" ? ["off", "on"][+value] : value)}`;
    });
    return `${values.join(", ")} from step ${whole(step)}`;
  });
  const earlier = ball.changes.length - named.length;
  return [...named, ...(earlier ? [`${whole(earlier)} earlier`] : [])].join("; ");
}

/** @param {number} number */
function methodMenu(number) {
  const select = el("select", { ariaLabel: "Method" });
  select.dataset.control = "method";
  for (const [name, { title, family }] of Object.entries(catalog.methods)) {
    if (select.lastElementChild?.getAttribute("label") !== family) {
      select.append(el("optgroup", { label: family }));
    }
    const option = new Option(title, name);
    select.lastElementChild?.append(option);
    watch(() => {
      option.text = refusalOfMethod(name) ? `${title} (not here)` : title;
    });
  }
  const own = new Option("Own code", OWN);
  watch(() => {
    const method = ballNumbered(number)?.method;
    if (method !== OWN) own.remove();
    else if (!own.parentNode) select.append(own);
    if (method && select.value !== method) select.value = method;
  });
  // A refused method can still be picked, since a phone has no other way to ask why not.
  select.onchange = () => {
    const refusal = refusalOfMethod(select.value);
    if (!refusal) return switchMethod(number, select.value);
    notice.value = refusal;
    select.value = ballNumbered(number)?.method ?? "";
  };
  return select;
}

/**
 * @param {number} number
 * @param {boolean} isRace
 * @param {HTMLElement} settings
 */
function card(number, isRace, settings) {
  const [place, name, result, cost] = ["place", "name", "result", "cost"].map((className) =>
    el("span", { className }),
  );
  place.hidden = !isRace;
  // The menu and the button lie invisibly over the name, which can differ from the method's.
  const menu = methodMenu(number);
  const pick = button("", () => {
    selectedNumber.value = number;
    menu.focus({ preventScroll: true });
  });
  const dot = el("span", { className: "dot" }, isRace ? `${number}` : "");
  const line = el("span", { className: "line" }, cost, result);
  const title = el("div", { className: "title" }, place, dot, name, line, menu, pick);
  const box = el("div", { className: "ball" }, title);

  watch(() => box.style.setProperty("--accent", ballColor(number)));
  watch(() => {
    const isSelected = selected.value === number;
    box.classList.toggle("selected", isSelected);
    menu.hidden = !isSelected;
    pick.hidden = isSelected;
    if (isSelected) box.append(settings);
  });
  // Stable, so that the numbers are not written anew at every step of the playback.
  const unselected = stable(() => {
    const ball = ballNumbered(number);
    return ball && selected.value !== number ? frozenAt(ball, step.value) : null;
  });
  const tuning = computed(() => (unselected.value ? mainSettings(unselected.value) : ""));
  const changes = computed(() => {
    const ball = ballNumbered(number);
    return ball ? changesText(ball) : "";
  });
  watch(() => {
    const runner = runners.value.find(({ ball }) => ball.number === number);
    if (!runner) return;
    const ending = endingShown(runner);
    setText(name, nameOf(runner.ball, step.value));
    const fault = runner.codeFailed ? "failed" : "refused";
    const trouble = runner.waits ? "waits for Run" : fault;
    const standing = standingShown(number);
    setText(place, standing?.ordinal ?? "");
    place.classList.toggle("first", standing?.place === 1 && standing.ordinal !== "");
    const isCosted = unit.value === "evaluation" && ending?.status === "arrived";
    const alone = isCosted ? ending.spent : ending?.brief;
    setText(result, runner.error ? trouble : (standing?.result ?? alone ?? ""));
    // At one gradient a step, the steps say it all.
    const evaluations = ending?.finish?.extras.length ? ending.evaluations : "";
    setText(cost, [changes.value, tuning.value, evaluations].filter(Boolean).join(" · "));
    pick.ariaLabel = `Select ball ${number}, ${name.textContent}`;
  });
  return box;
}

function aloneButton() {
  const toggle = () => {
    soloed.value = !soloed.value;
  };
  const label = "Show this ball alone";
  const alone = button("Alone", toggle, { className: "alone", ariaLabel: label, title: label });
  effect(() => {
    alone.hidden = !isRacing.value;
    alone.ariaPressed = String(soloed.value);
  });
  return alone;
}

function removeButton() {
  const takeOut = () => {
    removeBall(selected.value);
    if (remove.hidden) byId("add-ball").focus({ preventScroll: true });
  };
  const remove = linkButton("− Remove", takeOut);
  effect(() => {
    remove.hidden = !isRacing.value;
    remove.ariaLabel = `Remove ball ${selected.value}`;
  });
  return remove;
}

export function mountBalls() {
  followOwnBalls();
  const settings = el("div", {}, aloneButton(), ...ballSettings());
  byId("add-ball").after(removeButton());
  rebuild(
    () => scene.value.balls.map((ball) => ball.number),
    (numbers) => {
      byId("balls").replaceChildren(...numbers.map((n) => card(n, numbers.length > 1, settings)));
    },
  );
  byId("add-ball").onclick = addBall;
  byId("race-all").onclick = raceAll;
  effect(() => {
    byId("add-ball", HTMLButtonElement).disabled = scene.value.balls.length >= catalog.mostBalls;
  });
}
