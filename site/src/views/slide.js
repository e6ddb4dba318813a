/** A figure for a slide: the picture, with its legend and settings beside it. */

import { ballColor, inks } from "../lib/appearance.js";
import { blank } from "../lib/canvas.js";
import { disc, writeNumber } from "../lib/drawing.js";
import { saveFile } from "../lib/files.js";
import { whole } from "../lib/numbers.js";
import { answerTo } from "../python/ask.js";
import { whyNoPath } from "../state/exporting.js";
import { ended, endingShown, filming, step } from "../state/playback.js";
import { runners } from "../state/runs.js";
import { nameOf, scene, selectedBall } from "../state/scene.js";
import { soloed } from "../state/views.js";
import { setEquation } from "./equation.js";

/** @import { Captions } from "../types.js" */

/**
 * @typedef {object} Figure
 * @property {string} name For the file.
 * @property {number} width Of the picture, whose height is PICTURE_HEIGHT.
 * @property {(context: CanvasRenderingContext2D) => void} draw
 * @property {string[]} [notes] What its colors and dashes mean.
 * @property {{ label: string, color: string }[]} [swatches]
 * @property {number} [only] The number of the one ball that it is about.
 * @property {boolean} [moment] Whether it shows the timeline's step, and not the whole run.
 *
 * @typedef {typeof answerTo} Ask
 * @typedef {(ask: Ask) => Promise<Figure>} AsFigure
 * @typedef {import("../widgets/basics.jsx").MathTree} MathTree
 *
 * @typedef {{ text: string, size: number, color: string, gap?: number, bold?: boolean, ball?: number, swatch?: string }} Paragraph
 */

/** 16 by 9, saved at twice this size. */
export const SLIDE = { width: 960, height: 540, density: 2 };
const MARGIN = 20;
/** An equation takes the largest of these sizes that fits. If none does, it is written as typed. */
const EQUATION = { sizes: [26, 23, 20, 18, 16, 14, 12], height: 130 };
export const PICTURE_HEIGHT = SLIDE.height - 2 * MARGIN;

/**
 * @param {Figure} figure
 * @param {Captions} captions
 * @returns {Paragraph[]}
 */
function legendOf({ notes = [], swatches = [], only, moment }, captions) {
  const { ink, muted } = inks.value;
  const at = moment && (filming.value || !ended.value) ? `at step ${whole(step.value)}` : "";
  const balls = runners.value.flatMap((runner, index) => {
    const { ball, run } = runner;
    const alone = only ?? (moment && soloed.value && selectedBall.value.number);
    if (alone && ball.number !== alone) return [];
    // A clip keeps room for each ending, so that its legend stands still.
    const isDue = !moment || whyNoPath(runner) || endingShown(runner);
    const ending = isDue || filming.value ? run?.ending : null;
    const outcome = whyNoPath(runner) ? `No path: ${whyNoPath(runner)}.` : ending?.sentence;
    return [
      {
        text: nameOf(ball, Infinity),
        size: 16,
        color: ink,
        gap: 13,
        bold: true,
        ball: ball.number,
      },
      { text: captions.balls[index], size: 14, color: ink, ball: 0 },
      { text: outcome ?? "", size: 14, color: isDue ? ink : "transparent", ball: 0 },
    ];
  });
  return [
    { text: captions.title, size: 22, color: ink, bold: true },
    { text: captions.conditions, size: 14, color: muted, gap: 3 },
    { text: at, size: 14, color: muted },
    ...balls,
    ...swatches.map(({ label, color }) => ({
      text: label,
      size: 13,
      color: muted,
      gap: 10,
      swatch: color,
    })),
    ...notes.map((text) => ({ text, size: 13, color: muted, gap: 10 })),
  ].filter(({ text }) => text);
}

/**
 * Break paragraphs into lines that fit a width, with the type at a given scale.
 * @param {CanvasRenderingContext2D} context
 * @param {Paragraph[]} paragraphs
 * @param {number} width
 * @param {number} scale
 */
function laidOut(context, paragraphs, width, scale) {
  let y = 0;
  return paragraphs.flatMap(({ text, size, color, gap = 0, bold, ball, swatch }) => {
    const font = `${bold ? 700 : 400} ${size * scale}px ${inks.value.font}`;
    const x = ball === undefined && !swatch ? 0 : 25 * scale;
    context.font = font;
    const lines = [""];
    for (const word of text.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`.trim();
      if (context.measureText(longer).width > width - x && lines.at(-1)) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
    y += gap * scale;
    return lines.map((line, index) => {
      y += 1.3 * size * scale;
      return {
        line,
        x,
        y: y - 0.65 * size * scale,
        font,
        color,
        ...(index ? {} : { ball, swatch }),
      };
    });
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Paragraph[]} paragraphs
 * @param {number} width
 * @param {number} height
 */
function drawLegend(context, paragraphs, width, height) {
  let scale = 1;
  const fits = () => (laidOut(context, paragraphs, width, scale).at(-1)?.y ?? 0) < height - 6;
  while (scale > 0.45 && !fits()) scale -= 0.04;
  context.textBaseline = "middle";
  const lines = laidOut(context, paragraphs, width, scale);
  for (const { line, x, y, font, color, ball, swatch } of lines) {
    Object.assign(context, { font, fillStyle: color, textAlign: "left" });
    context.fillText(line, x, y);
    if (swatch) {
      Object.assign(context, { fillStyle: swatch, strokeStyle: inks.value.muted });
      context.fillRect(2 * scale, y - 7 * scale, 14 * scale, 14 * scale);
      context.strokeRect(2 * scale, y - 7 * scale, 14 * scale, 14 * scale);
    }
    if (!ball) continue;
    disc(context, 9 * scale, y, 9 * scale, ballColor(ball));
    writeNumber(context, ball, 9 * scale, y, inks.value.card, 11 * scale);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {MathTree} equation
 * @param {number} width
 * @returns {number} The height that it took: 0 if it is too long for a title.
 */
function drawEquation(context, equation, width) {
  for (const size of EQUATION.sizes) {
    const set = setEquation(context, equation, size, width);
    if (set.width > width || set.height > EQUATION.height) continue;
    set.draw(inks.value.ink);
    return set.height;
  }
  return 0;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Figure} figure
 */
export async function drawSlide(context, figure, ask = answerTo) {
  const captions = await ask("export.captions", { scene: scene.value });
  context.fillStyle = inks.value.card;
  context.fillRect(0, 0, SLIDE.width, SLIDE.height);
  context.save();
  context.translate(MARGIN, MARGIN);
  context.beginPath();
  context.rect(0, 0, figure.width, PICTURE_HEIGHT);
  context.clip();
  figure.draw(context);
  context.restore();

  const left = figure.width + 2.2 * MARGIN;
  context.translate(left, MARGIN);
  const width = SLIDE.width - left - MARGIN;
  const taken = captions.equation ? drawEquation(context, captions.equation, width) : 0;
  context.translate(0, taken);
  const legend = legendOf(figure, taken ? { ...captions, title: "" } : captions);
  drawLegend(context, legend, width, PICTURE_HEIGHT - taken);
}

/** @param {Figure} figure */
export async function savePng(figure) {
  const canvas = document.createElement("canvas");
  await drawSlide(blank(canvas, SLIDE), figure);
  saveFile(
    `thalweg-${figure.name}.png`,
    await new Promise((resolve) => canvas.toBlob((blob) => blob && resolve(blob))),
  );
}

/** @param {Figure} figure */
export async function saveSvg(figure) {
  // @ts-expect-error The library ships no types. It mimics a canvas context.
  const { Context } = await import("svgcanvas/dist/svgcanvas.esm.js");
  const context = new Context({ width: SLIDE.width, height: SLIDE.height });
  Object.assign(context, { lineJoin: "round", lineCap: "round" });
  await drawSlide(context, figure);
  context.getSvg().setAttribute("viewBox", `0 0 ${SLIDE.width} ${SLIDE.height}`);
  const text = new XMLSerializer().serializeToString(context.getSvg());
  saveFile(`thalweg-${figure.name}.svg`, new Blob([text], { type: "image/svg+xml" }));
}
