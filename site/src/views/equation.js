/** Typesets Python's MathML with a canvas's own text and lines, so that PNG, SVG and video agree. */

/**
 * @import { MathTree } from "../widgets/basics.jsx"
 *
 * @typedef {object} Box Its measures are in ems of the equation, up and down from the baseline.
 * @property {number} width
 * @property {number} above
 * @property {number} below
 * @property {(x: number, y: number) => void} draw From the left end of its baseline.
 *
 * @typedef {{ context: CanvasRenderingContext2D, em: number, size: number }} Pen
 */

/** These have the same widths, so an SVG keeps its spacing on another machine. */
const FACE = '"Times New Roman", "Liberation Serif", Times, serif';
const SPACES = /** @type {Record<string, number>} */ ({
  "=": 0.28,
  "+": 0.22,
  "−": 0.22,
  "·": 0.1,
});
const BREAKS = ["=", "+", "−"];
/** The height of a fraction's bar, and the size of scripts and of a fraction's parts. */
const [AXIS, SCRIPT, PART] = [0.25, 0.7, 0.85];

/** @type {(pen: Pen, factor: number) => Pen} */
const smaller = (pen, factor) => ({ ...pen, size: Math.max(0.5, pen.size * factor) });

/** @type {(width: number) => Box} */
const space = (width) => ({ width, above: 0, below: 0, draw() {} });

/** @type {(pen: Pen, text: string, italic?: boolean) => Box} */
function glyphs({ context, em, size }, text, italic = false) {
  const font = `${italic ? "italic " : ""}${size * em}px ${FACE}`;
  context.font = font;
  const overhang = italic ? (text === "f" ? 0.16 : 0.03) * size : 0;
  return {
    width: context.measureText(text).width / em + overhang,
    above: 0.7 * size,
    below: 0.22 * size,
    draw(x, y) {
      context.font = font;
      context.fillText(text, x * em, y * em);
    },
  };
}

/** @type {(pen: Pen, box: Omit<Box, "draw">, points: number[][]) => Box} */
function strokes({ context, em, size }, box, points) {
  /** @type {Box["draw"]} */
  const draw = (x, y) => {
    context.lineWidth = 0.05 * size * em;
    context.beginPath();
    for (const [right, up] of points) context.lineTo((x + right) * em, (y - up) * em);
    context.stroke();
  };
  return { ...box, draw };
}

/** @type {(placed: [box: Box, right: number, up: number][]) => Box} */
function group(placed) {
  return {
    width: Math.max(...placed.map(([box, right]) => right + box.width)),
    above: Math.max(...placed.map(([box, , up]) => box.above + up)),
    below: Math.max(...placed.map(([box, , up]) => box.below - up)),
    draw(x, y) {
      for (const [box, right, up] of placed) box.draw(x + right, y - up);
    },
  };
}

/** @param {Box[]} boxes */
function row(boxes) {
  let right = 0;
  return group(
    boxes.map((box) => {
      right += box.width;
      return [box, right - box.width, 0];
    }),
  );
}

/** @type {(pen: Pen, sign: string, inner: Box) => Box} A bracket as tall as what it holds. */
function fence(pen, sign, { above, below }) {
  if (above + below < 1.35 * pen.size) return glyphs(pen, sign);
  const width = 0.4 * pen.size;
  const bulge = { "(": -0.5, ")": 0.5 }[sign] ?? 0;
  const points = Array.from({ length: 17 }, (_, i) => [
    width * (0.5 + bulge * (0.5 - (i / 8 - 1) ** 2)),
    above - (i / 16) * (above + below),
  ]);
  return strokes(pen, { width, above, below }, points);
}

/** @type {(pen: Pen, top: Box, bottom: Box) => Box} */
function fraction(pen, top, bottom) {
  const [axis, gap] = [AXIS * pen.size, 0.1 * pen.size];
  const width = Math.max(top.width, bottom.width) + 4 * gap;
  const ends = [gap, width - gap].map((right) => [right, axis]);
  return group([
    [top, (width - top.width) / 2, axis + gap + top.below],
    [bottom, (width - bottom.width) / 2, axis - gap - bottom.above],
    [strokes(pen, { width, above: axis, below: 0 }, ends), 0, 0],
  ]);
}

/** @type {(pen: Pen, inner: Box, index?: Box) => Box} */
function root(pen, inner, index = space(0)) {
  const { size } = pen;
  const [lead, above, below] = [0.65 * size, inner.above + 0.12 * size, inner.below];
  const [width, hook] = [lead + inner.width + 0.1 * size, 0.5 * size - below];
  const sign = strokes(pen, { width, above, below }, [
    [0.05 * size, hook - 0.06 * size],
    [0.15 * size, hook],
    [0.32 * size, -below],
    [0.58 * size, above],
    [width, above],
  ]);
  const indent = Math.max(0, index.width - 0.35 * size);
  return group([
    [index, 0, hook + 0.15 * size],
    [sign, indent, 0],
    [inner, indent + lead, 0],
  ]);
}

/** @type {(pen: Pen, base: MathTree, sub?: MathTree, sup?: MathTree) => Box} */
function scripted(pen, base, sub, sup) {
  if (base[0] === "msub" && !sub) return scripted(pen, base[1], base[2], sup);
  const box = boxOf(pen, base);
  const [low, high] = [sub, sup].map((one) => (one ? boxOf(smaller(pen, SCRIPT), one) : space(0)));
  return group([
    [box, 0, 0],
    [low, box.width, sub ? 0.28 * pen.size - low.above : 0],
    [high, box.width, sup ? Math.max(box.above - 0.3 * pen.size, high.below + 0.2 * pen.size) : 0],
  ]);
}

/** @type {(pen: Pen, items: MathTree[]) => Box[]} With the space around each sign. */
function spaced(pen, items) {
  return items.map((item, i) => {
    const [tag, text] = item;
    if (tag !== "mo") return boxOf(pen, item);
    if (/[\u2061\u2062]/.test(text)) return space(0);
    const isBinary = i > 0 && items[i - 1][0] !== "mo" && pen.size > SCRIPT;
    const gap = space(isBinary ? (SPACES[text] ?? 0) * pen.size : 0);
    return row([gap, glyphs(pen, text), text === "," ? space(0.2 * pen.size) : gap]);
  });
}

/** @type {(pen: Pen, tree: MathTree) => Box} */
function boxOf(pen, [tag, ...parts]) {
  const [first, second] = parts;
  if (tag === "msub") return scripted(pen, first, second);
  if (tag === "msup") return scripted(pen, first, undefined, second);
  if (tag === "msqrt") return root(pen, boxOf(pen, first));
  if (tag === "mroot") return root(pen, boxOf(pen, first), boxOf(smaller(pen, 0.5), second));
  if (tag === "mfrac") {
    return fraction(pen, boxOf(smaller(pen, PART), first), boxOf(smaller(pen, PART), second));
  }
  if (tag !== "mrow") return glyphs(pen, first, tag === "mi" && [...first].length === 1);
  if (first[0] !== "mo" || !"(|".includes(first[1])) return row(spaced(pen, parts));
  const inner = row(spaced(pen, parts.slice(1, -1)));
  return row([fence(pen, first[1], inner), inner, fence(pen, parts[parts.length - 1][1], inner)]);
}

/**
 * Set an equation in lines, which break after a sign. A term too wide for a line overflows it.
 * @param {CanvasRenderingContext2D} context
 * @param {MathTree} equation
 * @param {number} em In pixels, as are the width and the result's measures.
 * @param {number} width
 */
export function setEquation(context, [, ...items], em, width) {
  /** @type {Box[][]} */
  const terms = [[]];
  spaced({ context, em, size: 1 }, items).forEach((box, i) => {
    terms[terms.length - 1].push(box);
    const isBreak = items[i][0] === "mo" && BREAKS.includes(items[i][1]);
    if (isBreak && items[i - 1][0] !== "mo") terms.push([]);
  });
  /** @type {Box[]} */
  const lines = [];
  for (const term of terms.map(row)) {
    const last = lines.at(-1);
    if (last && (last.width + term.width) * em <= width) lines.splice(-1, 1, row([last, term]));
    else lines.push(last ? row([space(1), term]) : term);
  }
  let down = 0;
  const whole = group(
    lines.map((line) => {
      down += 0.25 + line.above + line.below;
      return [line, 0, line.below - down];
    }),
  );
  return {
    width: whole.width * em,
    height: (down + 0.25) * em,
    /** @param {string} color It is drawn down from the origin. */
    draw(color) {
      context.save();
      Object.assign(context, { fillStyle: color, strokeStyle: color });
      Object.assign(context, { textAlign: "left", textBaseline: "alphabetic" });
      whole.draw(0, 0);
      context.restore();
    },
  };
}
