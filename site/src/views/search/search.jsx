/** The picture of the selected ball's line search, on the stage or in the Step tab. */

import { ballColor, inks } from "../../lib/appearance.js";
import { isInset, lineSearch } from "../../state/line-search.js";
import { filming, step } from "../../state/playback.js";
import { selectedRunner } from "../../state/runs.js";
import { isRacing, selectedBall, solo } from "../../state/scene.js";
import { Canvas } from "../../widgets/canvas.jsx";
import { PICTURE_HEIGHT } from "../slide.js";
import { drawProfile } from "./picture.js";

/** @import { SearchPlot } from "../../types.js" */

/** From this width on, the drawing is magnified rather than stretched. */
const FULL_WIDTH = 440;
const SLIDE_WIDTH = 620;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {SearchPlot} plot
 * @param {{ width: number, height: number }} size
 */
function draw(context, plot, { width, height }) {
  const zoom = Math.max(1, Math.min(width, 1.25 * height) / FULL_WIDTH);
  context.scale(zoom, zoom);
  const size = { width: width / zoom, height: height / zoom };
  drawProfile(context, plot, size, inks.value, ballColor(selectedBall.value.number));
}

export function legend() {
  const { sentence, plot } = lineSearch.value;
  return plot ? `${isRacing.value ? `Ball ${selectedBall.value.number}. ` : ""}${sentence}` : "";
}

export function Picture() {
  const { sentence, plot } = lineSearch.value;
  return (
    <>
      <Canvas
        label={`The line search. ${sentence}`}
        draw={(context, size) =>
          lineSearch.value.plot && draw(context, lineSearch.value.plot, size)
        }
      />
      {!plot && <p class="picture-message">{sentence || "Rolling the ball…"}</p>}
    </>
  );
}

/** The same, small, to be seen beside the map. */
export function SearchInset() {
  if (!isInset.value) return null;
  return (
    <div class="search-inset">
      <div class="search">
        <Picture />
      </div>
      <p class="aside">{lineSearch.value.plot && lineSearch.value.sentence}</p>
    </div>
  );
}

/** @type {import("../slide.js").AsFigure} */
export async function asFigure(ask) {
  const ball = selectedBall.value;

  const { sentence, plot } = await ask("searching.profile", {
    scene: solo(ball),
    // A clip ends on the last search.
    step: filming.value
      ? Math.min(step.value, (selectedRunner.value.run?.steps || 1) - 1)
      : step.value,
  });
  if (!plot && !filming.value) throw new Error(sentence);
  return {
    name: "line-search",
    width: SLIDE_WIDTH,
    draw: (context) => plot && draw(context, plot, { width: SLIDE_WIDTH, height: PICTURE_HEIGHT }),
    notes: [sentence],
    only: ball.number,
  };
}
