/** Small components that many parts of the page share. */

import { useSignal } from "@preact/signals";
import { h } from "preact";

/**
 * @import { ComponentChildren, ComponentProps } from "preact"
 * @typedef {string | [tag: string, ...children: any[]]} MathTree As Python typesets a formula.
 */

/** @param {ComponentProps<"button">} props */
export const Button = (props) => <button type="button" {...props} />;

/** @param {ComponentProps<"button">} props A button that looks like a link. */
export const LinkButton = (props) => <button type="button" class="link" {...props} />;

/**
 * A button that copies text, and says whether that worked.
 * @param {{ text: () => string | Promise<string>, class?: string, children: string }} props
 */
export function CopyButton({ text, class: className = "link", children }) {
  const outcome = useSignal("");
  async function copy() {
    try {
      await navigator.clipboard.writeText(await text());
      outcome.value = "Copied";
    } catch {
      outcome.value = "The browser refused to copy";
    }
    setTimeout(() => (outcome.value = ""), 2000);
  }
  return (
    <Button class={className} aria-live="polite" onClick={copy}>
      {outcome.value || children}
    </Button>
  );
}

/**
 * A row of buttons of which one is pressed. `options` gives each value's text.
 * @param {{ label: string, options: Record<string, string>, value: string, onChoose: (value: string) => unknown }} props
 */
export function Toggles({ label, options, value, onChoose }) {
  return (
    <fieldset class="tabs" aria-label={label}>
      {Object.entries(options).map(([option, text]) => (
        <Button
          key={option}
          value={option}
          aria-pressed={option === value}
          onClick={() => onChoose(option)}
        >
          {text}
        </Button>
      ))}
    </fieldset>
  );
}

/**
 * A table whose rows each begin with a heading.
 * @param {{ headings?: string[], rows: ComponentChildren[][] }} props
 */
export function FactTable({ headings = [], rows }) {
  return (
    <table class="facts">
      {headings.length > 0 && (
        <thead>
          <tr>{headings.map((text) => (text ? <th scope="col">{text}</th> : <td />))}</tr>
        </thead>
      )}
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr>
            <th scope="row">{name}</th>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/**
 * @param {{ tree: MathTree }} props
 * @returns {ComponentChildren}
 */
export function MathML({ tree }) {
  if (typeof tree === "string") return tree;
  const [tag, ...children] = tree;
  return h(tag, null, ...children.map((child) => <MathML tree={child} />));
}

/**
 * An equation that can wrap. Browsers never break a <math>, so each term or long factor gets its own.
 * @param {{ tree: MathTree }} props
 */
export function Terms({ tree: [, ...items] }) {
  /** @type {MathTree[][]} */
  const terms = [[]];
  for (const item of items) {
    const term = terms[terms.length - 1];
    const isSign = item[0] === "mo" && "+−".includes(item[1]) && term.at(-1)?.[1] !== "=";
    // The empty name makes the sign an infix one, with its usual spaces.
    if (isSign) terms.push([["mi", ""], item]);
    else if (item[0] === "mo" && item[1] === "\u2009") terms.push([["mtext", item[1]]]);
    else term.push(item);
  }
  return terms.map((term) => <MathML tree={["math", ["mrow", ...term]]} />);
}

/**
 * Return the attributes by which the keyboard can reach a box that scrolls.
 * @param {string} label
 */
export const scrollable = (label) =>
  /** @type {const} */ ({ role: "group", tabIndex: 0, "aria-label": label });
