/** Go, Step, Reset, the timeline, the speed and Undo. */

import { effect } from "@preact/signals";
import { render } from "preact";
import { byId } from "../lib/dom.js";
import { figure, whole } from "../lib/numbers.js";
import { reset } from "../state/edits.js";
import { goOrPause, moveTo, playing, step, stepOnce } from "../state/playback.js";
import { waitingEdits } from "../state/queues.js";
import { length, selectedRunner } from "../state/runs.js";
import { landscapeInfo, selectedBall } from "../state/scene.js";
import { canUndo, undo } from "../state/undo.js";
import { speed } from "../state/views.js";

function lossText() {
  const { run } = selectedRunner.value;
  const loss = run?.loss[Math.min(step.value, run.steps)];
  if (!run || !Number.isFinite(loss)) return "";
  const { sign } = landscapeInfo.value;
  // In a race the timeline goes on after this ball's end.
  const which = step.value > run.steps ? "final " : "";
  return `${which}${sign > 0 ? "loss" : "f ="} ${figure(sign * Number(loss))}`;
}

function Timeline() {
  const epoch = selectedRunner.value.run?.epoch;
  const changes = selectedBall.value.changes.filter((change) => change.step <= length.value);
  const marks = new Set(changes.map((change) => (change.step / length.value).toFixed(2)));
  return (
    <>
      <div class="track">
        <input
          id="timeline"
          type="range"
          aria-label="Timeline"
          min={0}
          max={length.value}
          value={step.value}
          style={{ "--share": step.value / (length.value || 1) }}
          onInput={(event) => moveTo(event.currentTarget.valueAsNumber)}
        />
        <div id="timeline-marks" class="marks" aria-hidden="true">
          {[...marks].map((share) => (
            <span key={share} style={{ "--share": share }} />
          ))}
        </div>
      </div>
      <p class="counter">
        <span id="step-counter">step {whole(step.value)}</span>
        {epoch ? <span id="epochs">epoch {figure(step.value / epoch)}</span> : null}{" "}
        <span id="loss">{lossText()}</span>
      </p>
    </>
  );
}

/** The buttons are in index.html, so that Go can be pressed before this script has come. */
export function mountTransport() {
  const [go, menu] = [byId("go"), byId("speed", HTMLSelectElement)];
  for (const [id, action] of Object.entries({ go: goOrPause, step: stepOnce, reset, undo })) {
    byId(id).onclick = action;
  }
  menu.onchange = () => {
    speed.value = Number(menu.value);
  };
  effect(() => {
    go.textContent = playing.value ? "Pause" : "Go";
    menu.value = `${speed.value}`;
    // Not `disabled`, which would drop the focus after the last Undo.
    byId("undo").ariaDisabled = String(!canUndo.value && waitingEdits.value.length === 0);
  });
  render(<Timeline />, byId("timeline-box"));
}
