const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number} exponent */
export function powerOfTen(exponent) {
  const digits = [...String(Math.abs(exponent))].map((digit) => SUPERSCRIPTS[Number(digit)]);
  return `10${exponent < 0 ? "⁻" : ""}${digits.join("")}`;
}

/**
 * Format a number to some significant digits, such as 0.019, 1,230 or 4.4·10⁻⁵.
 * @param {number | null | undefined} value
 */
export function figure(value, digits = 3) {
  if (value == null || !Number.isFinite(value)) return "–";
  const [mantissa, exponent] = value
    .toExponential(digits - 1)
    .split("e")
    .map(Number);
  if (exponent > -4 && exponent < 6) {
    const text = (value + 0).toLocaleString("en", { maximumSignificantDigits: digits });
    return text.replace("-", "−");
  }
  const lead = Math.abs(mantissa) === 1 ? "" : `${Math.abs(mantissa)}·`;
  return `${mantissa < 0 ? "−" : ""}${lead}${powerOfTen(exponent)}`;
}

/** @param {number} count Formatted with commas, such as 20,000. */
export function whole(count) {
  return count.toLocaleString("en");
}

/**
 * Round away floating-point error, so that 3 × 0.1 gives 0.3.
 * @param {number} value
 */
export function tidy(value) {
  return Number(value.toPrecision(12));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * Read a typed number: 0.019, 0,019, −1e-3, 10^-6 or 2/101.
 * @param {string} typed
 * @param {boolean} isWhole Whether only whole numbers make sense, so that 20,000 is clear.
 * @returns {number | string} The number, or what is wrong with it.
 */
export function readNumber(typed, isWhole) {
  // A space separates two numbers, unless it groups digits in threes.
  const ungrouped = typed.replace(/^\s*[-+−–]?[1-9]\d{0,2}(\s\d{3})+(?!\d)/, (digits) =>
    digits.replace(/\s/g, ""),
  );
  if (/[\d.,]\s+[\d.,]/.test(ungrouped)) return "There is a space between digits. Type one number.";
  const text = ungrouped.replace(/\s/g, "").replace(/[−–]/g, "-");
  if (/^[-+]?[1-9]\d{0,2}(,\d{3})+$/.test(text)) {
    const thousands = text.replaceAll(",", "");
    if (isWhole) return Number(thousands);
    return `The comma in ${typed} could mean two things. Type ${thousands} or ${text.replace(",", ".")}.`;
  }
  const parts = text
    .replaceAll(",", ".")
    .replace(/(^|[*·×x])10\^\(?([-+]?\d+)\)?$/, (_, times, power) => `${times ? "" : 1}e${power}`)
    .split("/");
  const [top, bottom = 1] = parts.map((part) => (part ? Number(part) : Number.NaN));
  const value = top / bottom;
  if (parts.length <= 2 && Number.isFinite(value)) return value;
  return `Type a number, such as ${isWhole ? "200" : "0.019, 1e-3 or 2/101"}.`;
}
