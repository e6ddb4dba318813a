/** The limits on a slide's TeX. The build applies the same to the lessons' formulas. */

const MOST_IN_A_FORMULA = 2000;
const DEEPEST = 12;
/** A macro or a count of columns can ask for any amount of work, and a label takes an id in the page. */
const REFUSED =
  /\\(?:[gex]?def|let|futurelet|(?:new|renew|provide)command|label|(?:eq)?ref)(?![a-zA-Z])|align(?:ed)?at/;
/** Temml builds the argument of each of these several times, so nesting them multiplies the work. */
const MULTIPLYING = /\\(?:cancelto|(?:math)?llap|equilibrium(?:Left|Right)|ce)(?![a-zA-Z])/g;
const MOST_MULTIPLYING = 2;

/** @param {string} source */
function refusalOf(source) {
  if (source.length > MOST_IN_A_FORMULA) return "This formula is too long.";
  let depth = 0;
  for (const [mark] of source.matchAll(/\\.|[{}]/g)) {
    depth += Number(mark === "{") - Number(mark === "}");
    if (depth > DEEPEST) return "This formula is nested too deeply.";
  }
  const multiplying = source.match(MULTIPLYING)?.[MOST_MULTIPLYING];
  if (multiplying) return `This formula uses ${multiplying} too often.`;
  const refused = REFUSED.exec(source);
  return refused ? `A slide cannot use ${refused[0]}.` : "";
}

/**
 * Return the source and options for Temml. Throws if the formula is refused.
 * @param {string} source
 * @param {boolean} displayMode
 */
export function forTemml(source, displayMode) {
  const refusal = refusalOf(source);
  if (refusal) throw new Error(refusal);
  /** @type {[number, number]} */
  const maxSize = [10, 100];
  // TeX would put a space after the comma of 1,000.
  const tex = source.replace(/(\d),(?=\d{3})/g, "$1{,}");
  return { tex, options: { displayMode, throwOnError: true, maxSize } };
}
