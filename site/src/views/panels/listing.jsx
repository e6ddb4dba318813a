import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { scrollable } from "../../widgets/basics.jsx";

/**
 * Python to read, in the editor's colors.
 * @param {{ id?: string, label: string, code?: string }} props
 */
export function Listing({ id, label, code = "" }) {
  /** @type {import("preact").ComponentChild[]} */
  const parts = [];
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, classes) => parts.push(classes ? <span class={classes}>{text}</span> : text),
    () => parts.push("\n"),
  );
  return (
    <pre id={id} class="listing" {...scrollable(label)}>
      {parts}
    </pre>
  );
}

/** @param {{ caption: string, text?: string | false }} props What a visitor's code printed. */
export function Printed({ caption, text }) {
  if (!text) return null;
  return (
    <div>
      <p class="caption">{caption}</p>
      <pre class="listing printed" {...scrollable("Printed output")}>
        {text}
      </pre>
    </div>
  );
}
