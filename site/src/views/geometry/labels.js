/** Places each shape's label where it covers least. */

import { drawLine, pairs, setFont } from "../../lib/drawing.js";
import { clamp } from "../../lib/numbers.js";

/**
 * @import { Point } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 *
 * @typedef {{ x: number, y: number, halfWidth: number, halfHeight: number }} Box
 * @typedef {{ text: string, anchors: Point[] }} Label The anchors are pixels, the best first.
 */

const TURNS = [0, 4, 2, 6, 1, 7, 3, 5].map((eighth) => (eighth * Math.PI) / 4);
const GAPS = [7, 13, 30];

/** @type {(at: Point, radius: number) => Box} */
export const boxAround = ([x, y], radius) => ({ x, y, halfWidth: radius, halfHeight: radius });

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth &&
  Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/**
 * Return a place near an anchor that overlaps no `taken` box, and as few `inked` dots as it can.
 * @param {Point[]} anchors
 * @param {{ halfWidth: number, halfHeight: number }} half
 * @param {{ size: number, taken: Box[], inked: Box[] }} room
 */
function placeFor(anchors, { halfWidth, halfHeight }, { size, taken, inked }) {
  let best = null;
  for (const [rank, anchor] of anchors.entries()) {
    for (const gap of GAPS) {
      for (const turn of TURNS) {
        const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
        const x = anchor[0] + gap * cos + halfWidth * Math.round(cos);
        const y = anchor[1] - gap * sin - halfHeight * Math.round(sin);
        const box = { x, y, halfWidth, halfHeight };
        // The axes' numbers run along the left and the bottom.
        const fits =
          x === clamp(x, halfWidth + 24, size - halfWidth - 4) &&
          y === clamp(y, halfHeight + 4, size - halfHeight - 20);
        if (!fits || taken.some((other) => overlap(box, other))) continue;
        const cost = gap + 3 * rank + 6 * inked.filter((dot) => overlap(box, dot)).length;
        if (!best || cost < best.cost) best = { box, anchor, gap, cost };
      }
    }
  }
  return best;
}

/**
 * Write the labels in turn. One for which there is no room is left out.
 * @param {CanvasRenderingContext2D} context
 * @param {Label[]} labels
 * @param {{ size: number, taken: Box[], inked: Box[] }} room
 * @param {Inks} inks
 */
export function drawLabels(context, labels, room, inks) {
  const fontSize = room.size > 700 ? 15 : 12;
  const taken = [...room.taken];
  setFont(context, `600 ${fontSize}px`);
  context.fillStyle = inks.ink;
  for (const { text, anchors } of labels) {
    const half = {
      halfWidth: context.measureText(text).width / 2 + 2,
      halfHeight: fontSize / 2 + 2,
    };
    const place = placeFor(anchors, half, { ...room, taken });
    if (!place) continue;
    const { box, anchor, gap } = place;
    taken.push(box);
    if (gap === GAPS.at(-1)) {
      const x = clamp(anchor[0], box.x - box.halfWidth, box.x + box.halfWidth);
      const y = clamp(anchor[1], box.y - box.halfHeight, box.y + box.halfHeight);
      drawLine(context, [anchor, [x, y]], inks.ink, 0.7);
    }
    // A plate hides any line that would strike the label through, such as a constraint's wall.
    const reach = Math.max(box.halfWidth - fontSize / 3, 0.1);
    context.globalAlpha = 0.9;
    drawLine(context, pairs([box.x - reach, box.y, box.x + reach, box.y]), inks.card, fontSize + 3);
    context.globalAlpha = 1;
    context.fillText(text, box.x, box.y);
  }
}

/**
 * Write a few words on a plate, centered near the top.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} size
 * @param {number} y
 * @param {Inks} inks
 * @returns {Box}
 */
export function drawPlate(context, text, size, y, inks) {
  const fontSize = size > 700 ? 16 : 12;
  setFont(context, `600 ${fontSize}px`);
  const [x, half] = [size / 2, Math.min(context.measureText(text).width, size - 90) / 2];
  context.globalAlpha = 0.92;
  drawLine(context, pairs([x - half, y, x + half, y]), inks.card, 2 * fontSize);
  Object.assign(context, { fillStyle: inks.ink, globalAlpha: 1 });
  context.fillText(text, x, y + 0.5, 2 * half);
  return { x, y, halfWidth: half + fontSize, halfHeight: fontSize };
}
