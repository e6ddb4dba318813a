/** The model among its data, at the timeline's step. Python evaluates it where each ball stands. */

import { computed, effect, signal } from "@preact/signals";
import { inks, reducedMotion, theme } from "../../lib/appearance.js";
import { PRIORITY, query } from "../../python/ask.js";
import { place } from "../../state/deck-place.js";
import { cursor, filming, playing, step } from "../../state/playback.js";
import { selectedRunner } from "../../state/runs.js";
import { landscapeInfo, sceneIsKnown, startOf } from "../../state/scene.js";
import { hasInset, layer, shownRunners } from "../../state/views.js";
import { Canvas } from "../../widgets/canvas.jsx";
import { PICTURE_HEIGHT } from "../slide.js";
import { drawModel } from "./picture.js";

/** @import { ModelPicture } from "../../types.js" */

const SLIDE_WIDTH = 560;
/** The first steps are played slowly, so the model glides from one to the next, as a ball does. */
const INTERPOLATED_STEPS = 50;

/**
 * @param {import("../../state/runs.js").Runner} runner
 * @param {number} at A step, which may be fractional.
 */
function positionOf({ ball, run }, at) {
  const start = startOf(ball);
  if (!run?.steps || !at) return start;
  const [k, share] = at < run.steps ? [Math.floor(at), at % 1] : [run.steps, 0];
  return start.map((_, i) => {
    const from = run.path[k * start.length + i];
    return share ? from + share * (run.path[(k + 1) * start.length + i] - from) : from;
  });
}

/** The balls on show with their positions, the selected one last. */
const moment = computed(() => {
  const interpolates = playing.value && !reducedMotion.value && step.value < INTERPOLATED_STEPS;
  const at = interpolates ? cursor.value : step.value;
  return {
    landscape: landscapeInfo.value.spec,
    positions: shownRunners.value.map((runner) => positionOf(runner, at)),
    scored: interpolates ? positionOf(selectedRunner.value, step.value) : null,
    numbers: shownRunners.value.map(({ ball }) => ball.number),
    theme: theme.value,
    still: !playing.value,
    // A slide, and the map's inset, are about the ball's own line.
    waiting: !at && !playing.value && !place.value && !hasInset.value,
  };
});

const asked = signal(/** @type {typeof moment.value | null} */ (null));
const answer = query("model.picture", () => asked.value, {
  priority: PRIORITY.edit,
  afterDraft: PRIORITY.picture,
  subject: ({ landscape }) => landscape.kind,
});

// A request that was replaced at every frame might never be answered, so each waits for the last.
effect(() => {
  if (!(layer.value === "model" || hasInset.value) || !sceneIsKnown.value) asked.value = null;
  else if (filming.value) return;
  else if (answer.value.current || !asked.peek()) asked.value = moment.value;
});

export const model = computed(() => answer.value.value);

export function legend() {
  return model.value?.caption ?? "";
}

/** @type {(context: CanvasRenderingContext2D, size: import("../../lib/canvas.js").Size) => void} */
function draw(context, size) {
  if (layer.value === "model" && model.value) drawModel(context, model.value, size, inks.value);
}

export function Picture() {
  // The scores change at every step, so a screen reader hears them only in a pause.
  const scores = playing.value ? [] : (model.value?.scores ?? []);
  const [across, up] = model.value?.axes ?? [];
  const label = [model.value ? `The model: ${up} against ${across}` : "The model", ...scores];
  return (
    <>
      <Canvas draw={draw} label={label.join(". ")} />
      {!model.value && (
        <p class="picture-message">{answer.value.error?.message ?? "Drawing the model…"}</p>
      )}
    </>
  );
}

/** @type {(ask: import("../slide.js").Ask) => Promise<ModelPicture>} */
export function stillModel(ask) {
  return ask("model.picture", { ...moment.value, still: true });
}

/** @type {import("../slide.js").AsFigure} */
export async function asFigure(ask) {
  const found = await stillModel(ask);
  const size = { width: SLIDE_WIDTH, height: PICTURE_HEIGHT };
  return {
    name: "model",
    width: SLIDE_WIDTH,
    draw: (context) => drawModel(context, found, size, inks.value),
    notes: [found.caption],
    moment: true,
  };
}
