/**
 * Buttons that answer Python's question about an ambiguous word in a formula, such as whether
 * "xy" is a product or one name.
 */

import { Button } from "./basics.jsx";

/**
 * @import { Refusal } from "../python/engine.js"
 * @typedef {{ names: string[], maximize?: boolean, constants?: Record<string, number> }} Answer
 */

/** @type {(refusal: Refusal) => (Answer & { label: string })[]} The product is first, and the name second. */
const readingsOf = ({ readings }) => readings ?? [];

/** @param {{ refusal: Refusal, choose: (answer: Answer) => unknown }} props */
export function Readings({ refusal, choose }) {
  const buttons = readingsOf(refusal).map(({ label, ...answer }) => (
    <Button onClick={() => choose(answer)}>{label}</Button>
  ));
  return buttons.length > 0 && <span class="word-answers">{buttons}</span>;
}

/**
 * If the text had the ambiguous word before this edit too, return the reading that it had then.
 * @param {Refusal} refusal
 * @param {string} text
 * @param {string} [earlier]
 * @param {string[] | null} [names] Those of the earlier text.
 * @returns {Answer | undefined}
 */
export function earlierAnswer(refusal, text, earlier = "", names = []) {
  const { question, position = 0, length = 0 } = refusal;
  // Whether a name is a variable or a constant is not a matter of how a word is read.
  if (readingsOf(refusal).some(({ constants }) => constants)) return;
  const word = [...text].slice(position, position + length).join("");
  const isName = names?.includes(word);
  const reading = readingsOf(refusal)[isName ? 1 : 0];
  if (!(question && reading && (isName || earlier.split(/\P{L}+/u).includes(word)))) return;
  const { label, ...answer } = reading;
  return answer;
}
