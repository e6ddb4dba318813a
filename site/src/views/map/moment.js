/** What the map shows of the balls at the timeline's step. */

import { ballColor, reducedMotion } from "../../lib/appearance.js";
import { geometry } from "../../state/closeup.js";
import { mapped, pathOnMap, startOnMap } from "../../state/plane.js";
import { cursor, step } from "../../state/playback.js";
import { runners } from "../../state/runs.js";
import { nameOf, selectedBall } from "../../state/scene.js";
import { shownRunners } from "../../state/views.js";
import { drawGeometry } from "../geometry/geometry.js";
import { drawBalls, whereAt } from "./balls.js";
import { shownTrails } from "./strokes.js";

export function trails() {
  return mapped.value ? shownTrails(pathOnMap) : [];
}

/**
 * Draw the balls, over the geometry of the selected one's next step.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./frame.js").Frame} frame
 * @param {import("../../lib/appearance.js").Inks} inks
 */
export function drawMoment(context, frame, inks) {
  const now = reducedMotion.value ? step.value : cursor.value;
  const balls = shownRunners.value.flatMap((runner) => {
    const start = startOnMap(runner.ball);
    if (start.some(Number.isNaN)) return [];
    const path = (now > 0 && pathOnMap(runner)) || Float64Array.from(start);
    const [last, at] = whereAt(path, now).map(frame.pixelOf);
    return { start: frame.pixelOf(start), last, at, ...badgeOf(runner.ball) };
  });
  drawGeometry(context, frame, balls, inks);
  drawBalls(context, frame, balls, inks);
}

/**
 * Return what identifies a ball: its color, its number and, if it is selected, its name.
 * @param {import("../../types.js").Ball} ball
 */
export function badgeOf(ball) {
  const isRace = runners.value.length > 1;
  const selected = ball.number === selectedBall.value.number;
  return {
    color: ballColor(ball.number),
    label: isRace ? `${ball.number}` : "",
    // A step's geometry names the ball in its headline, and needs the room for its labels.
    name: isRace && selected && !geometry.value ? nameOf(ball, step.value) : "",
    selected,
  };
}
