/** The components that the dialogs for sharing, decks and tasks have in common. */

import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, CopyButton } from "./basics.jsx";
import { Labelled } from "./field.jsx";

/**
 * @import { ComponentChildren, ComponentProps, VNode } from "preact"
 * @import { Signal } from "@preact/signals"
 */

/** Excel and PowerPoint break a link that is longer. */
const LONG_LINK = 2000;

/**
 * Run some work, and put the message of its failure in a signal.
 * @param {Signal<string>} problem
 * @param {() => unknown} work
 */
export async function reporting(problem, work) {
  problem.value = "";
  try {
    await work();
  } catch (error) {
    problem.value = /** @type {Error} */ (error).message;
  }
}

/** @param {(close: () => void) => VNode<any>} dialog Makes a `Modal`, which lasts until it closes. */
export function showDialog(dialog) {
  const host = document.body.appendChild(document.createElement("div"));
  const remove = () => {
    render(null, host);
    host.remove();
  };
  host.addEventListener("close", remove, { capture: true });
  render(
    dialog(() => host.querySelector("dialog")?.close()),
    host,
  );
}

/** @param {Omit<ComponentProps<"dialog">, "ref">} props */
export function Modal(props) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return <dialog ref={dialog} {...props} />;
}

/**
 * A modal with a title and a button that closes it. A `light` one also closes on a click outside.
 * @param {{ title: string, class: string, close: () => void, closing?: string, light?: boolean, status?: ComponentChildren, children: ComponentChildren }} props
 */
export function Dialog({ title, close, closing = "Close", light, status, children, ...rest }) {
  return (
    <Modal
      class={rest.class}
      aria-label={title}
      onClick={({ target, currentTarget }) => light && target === currentTarget && close()}
    >
      <div>
        <header>
          <h2>{title}</h2>
          {status}
          <Button class="icon" aria-label={closing} onClick={close}>
            ×
          </Button>
        </header>
        {children}
      </div>
    </Modal>
  );
}

/**
 * A box for text. With `rows` it takes several lines.
 * @param {{ label: string, value: string, set: (text: string) => unknown, rows?: number, [attribute: string]: any }} props
 */
export function TextField({ label, set, ...rest }) {
  const onInput = (/** @type {any} */ event) => set(event.currentTarget.value);
  return (
    <Labelled label={label} class={rest.rows ? "list" : ""}>
      {(id) =>
        rest.rows ? (
          <textarea id={id} onInput={onInput} {...rest} />
        ) : (
          <input id={id} type="text" autocomplete="off" onInput={onInput} {...rest} />
        )
      }
    </Labelled>
  );
}

/** @param {{ label: string, text: string }} props */
export function Copyable({ label, text }) {
  return (
    <Labelled label={label} class="copyable">
      {(id) => (
        <>
          <input
            id={id}
            type="text"
            readOnly
            value={text}
            onFocus={(e) => e.currentTarget.select()}
          />
          <CopyButton class="" text={() => text}>
            Copy
          </CopyButton>
        </>
      )}
    </Labelled>
  );
}

/** @param {{ link: string, save: () => unknown }} props Offers a file in place of a long link. */
export function LongLinkNote({ link, save }) {
  if (link.length <= LONG_LINK) return null;
  return (
    <p class="caveat">
      Excel and PowerPoint break a link of over {LONG_LINK.toLocaleString("en")} characters.{" "}
      <Button class="link inline" onClick={save}>
        Save a file instead
      </Button>
    </p>
  );
}
