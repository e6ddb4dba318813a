/** Go, Step, Reset, the timeline and the speed. */

import { effect } from "@preact/signals";
import { byId, el, setText } from "../lib/dom.js";
import { figure, whole } from "../lib/numbers.js";
import { rebuild } from "../lib/reactive.js";
import { reset } from "../state/edits.js";
import { goOrPause, moveTo, playing, step, stepOnce } from "../state/playback.js";
import { length, selectedRunner } from "../state/runs.js";
import { selectedBall } from "../state/scene.js";
import { speed } from "../state/views.js";

const SPEEDS = { "¼×": 0.25, "½×": 0.5, "1×": 1, "2×": 2, "4×": 4 };

function speedMenu() {
  const options = Object.entries(SPEEDS).map(([text, factor]) => new Option(text, `${factor}`));
  const label = "Playback speed";
  const menu = el("select", { className: "speed", ariaLabel: label, title: label }, ...options);
  menu.onchange = () => {
    speed.value = Number(menu.value);
  };
  effect(() => {
    menu.value = `${speed.value}`;
  });
  return menu;
}

/** @param {number} share */
function changeMark(share) {
  const mark = el("span");
  mark.style.setProperty("--share", `${share}`);
  return mark;
}

export function mountTransport() {
  byId("go").onclick = goOrPause;
  byId("step").onclick = stepOnce;
  byId("reset").onclick = reset;
  effect(() => setText(byId("go"), playing.value ? "Pause" : "Go"));

  const timeline = byId("timeline", HTMLInputElement);
  timeline.closest(".timeline")?.after(speedMenu());
  timeline.oninput = () => moveTo(timeline.valueAsNumber);
  effect(() => {
    timeline.max = `${length.value}`;
    timeline.valueAsNumber = step.value;
    timeline.style.setProperty("--share", `${step.value / (length.value || 1)}`);
    setText(byId("step-counter"), `step ${whole(step.value)}`);
  });
  const epochs = el("span", { id: "epochs" });
  byId("step-counter").after(epochs);
  effect(() => {
    const epoch = selectedRunner.value.run?.epoch;
    epochs.hidden = !epoch;
    setText(epochs, epoch ? `epoch ${figure(step.value / epoch)}` : "");
  });

  rebuild(
    () => selectedBall.value.changes.map((change) => (change.step / length.value).toFixed(2)),
    (shares) => {
      const marks = [...new Set(shares)].map(Number).filter((share) => share <= 1);
      byId("timeline-marks").replaceChildren(...marks.map(changeMark));
    },
  );
}
