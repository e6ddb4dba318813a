/** Widgets for one setting each, built from Python's description of it. */

import { computed } from "@preact/signals";
import { button, el, problemLine, setText, uniqueId } from "../lib/dom.js";
import { readNumber } from "../lib/numbers.js";
import { stable, watch } from "../lib/reactive.js";
import { notchesOf, nudged, positionAmong } from "./notches.js";

/**
 * @import { ChoiceControl, Control, SliderControl } from "../types.js"
 *
 * @typedef {object} Binding
 * @property {() => any} value Read in a watcher, so the widget follows it.
 * @property {(value: any) => unknown} [set] Takes a value that the widget offered.
 * @property {(value: any) => Promise<string>} propose Takes a typed value, or says why not.
 * @property {() => boolean} [mayRefuse] Whether even a value within the slider's range needs `propose`.
 * @property {() => SliderControl} [current] The slider as described now, if its range may change under the hand.
 * @property {() => { at: number, text: string } | null} [tick] A mark on the slider.
 */

/** @param {number | null} value */
function brief(value) {
  if (value === null) return "";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [kind] A further class.
 * @param {Node[]} after
 */
export function labelled(label, control, kind = "", ...after) {
  control.id = uniqueId();
  const caption = el("label", { htmlFor: control.id }, label);
  return el("div", { className: `field ${kind}`.trim() }, caption, control, ...after);
}

/** @param {HTMLElement} input */
export function complaintsAbout(input) {
  const problem = Object.assign(problemLine(input), { hidden: true });
  const complain = (/** @type {string} */ message) => {
    setText(problem, message);
    problem.hidden = !message;
    input.ariaInvalid = String(Boolean(message));
  };
  return { problem, complain };
}

/**
 * Make the function that writes into a box, but never over what is being typed.
 * @param {HTMLInputElement} input
 */
export function writerFor(input) {
  let isTyping = false;
  for (const type of ["input", "change", "blur"]) {
    input.addEventListener(type, () => {
      isTyping = type === "input";
    });
  }
  return (/** @type {string} */ text) => {
    if (isTyping) return;
    const isSelected = input.selectionStart === 0 && input.selectionEnd === input.value.length;
    input.value = text;
    if (isSelected && document.activeElement === input) input.select();
  };
}

/**
 * A box for typing an exact number. It shows five digits, and all of them while being edited.
 * @param {string} label
 * @param {Binding} binding
 * @param {{ isWhole?: boolean, signed?: boolean, empty?: string }} [kind] With a word for `empty`, it takes null.
 */
export function numberField(label, binding, { isWhole = false, signed = false, empty } = {}) {
  const value = computed(binding.value);
  const input = el("input", {
    type: "text",
    // Phones' decimal keypads have no minus sign.
    inputMode: signed ? "text" : "decimal",
    autocomplete: "off",
    spellcheck: false,
    placeholder: empty ?? "",
  });
  const { problem, complain } = complaintsAbout(input);
  const write = writerFor(input);
  watch(() => {
    write(document.activeElement === input ? String(value.value ?? "") : brief(value.value));
    complain("");
  });
  input.onfocus = () => {
    if (input.value === brief(value.value) && input.value !== String(value.value ?? "")) {
      input.value = String(value.value);
      input.select();
    }
  };
  input.onblur = () => {
    if (input.value === String(value.value)) input.value = brief(value.value);
  };
  input.onchange = async () => {
    const number = empty && !input.value.trim() ? null : readNumber(input.value, isWhole);
    complain(typeof number === "string" ? number : await binding.propose(number));
  };
  return labelled(label, input, "", problem);
}

/**
 * @param {SliderControl} control
 * @param {Binding} binding
 */
function sliderField(control, binding) {
  const name = `${control.label} ${control.symbol}`.trim();
  const set = binding.set ?? binding.propose;
  const now = stable(binding.current ?? (() => control));
  const stops = computed(() => notchesOf(now.value));
  const range = el("input", { type: "range", ariaLabel: `${name} slider` });
  // An even slider holds the value itself; a logarithmic one holds the number of its notch.
  range.oninput = () =>
    set(now.value.step ? range.valueAsNumber : stops.value[range.valueAsNumber]);
  const value = computed(binding.value);
  watch(() => {
    const [{ low, high, step }, notches] = [now.value, stops.value];
    const [position, last] = [Math.round(positionAmong(notches, value.value)), notches.length - 1];
    [range.min, range.max, range.step] = (step ? [low, high, step] : [0, last, 1]).map(String);
    range.valueAsNumber = step ? notches[position] : position;
    range.ariaValueText = brief(value.value);
    range.style.setProperty("--share", `${position / last}`);
  });

  const tick = el("span", { className: "tick", hidden: true });
  watch(() => {
    const [mark, notches] = [binding.tick?.(), stops.value];
    const last = notches.length - 1;
    tick.hidden = !mark || mark.at > notches[last] || mark.at < notches[0];
    if (!mark) return;
    setText(tick, mark.text);
    tick.title = brief(mark.at);
    tick.style.setProperty("--share", `${positionAmong(notches, mark.at) / last}`);
  });

  /**
   * @param {string} sign
   * @param {string} verb
   * @param {number} direction
   */
  const nudge = (sign, verb, direction) =>
    button(sign, () => set(nudged(now.value, value.value, direction)), {
      className: "nudge",
      ariaLabel: `${verb} ${name}`,
    });
  /** @param {number} typed One that the slider could have given need not wait for Python. */
  const propose = async (typed) => {
    const isOffered = typed >= now.value.low && typed <= now.value.high && !binding.mayRefuse?.();
    const refusal = await (isOffered ? set : binding.propose)(typed);
    return typeof refusal === "string" ? refusal : "";
  };
  const field = numberField(name, { ...binding, propose }, { signed: control.low < 0 });
  field.classList.add("slider");
  if (control.synonym) field.firstElementChild?.setAttribute("data-synonym", control.synonym);
  field.lastElementChild?.before(
    nudge("−", "Lower", -1),
    el("div", { className: "track" }, range, tick),
    nudge("+", "Raise", 1),
  );
  return field;
}

/**
 * @param {Pick<ChoiceControl, "label" | "options">} control
 * @param {Pick<Binding, "value"> & Partial<Binding>} binding With `set` or `propose`.
 */
export function choiceField({ label, options }, binding) {
  const select = el("select", {}, ...options.map((o) => new Option(o.label)));
  const value = computed(binding.value);
  const show = () => {
    select.selectedIndex = options.findIndex((option) => option.value === value.value);
  };
  watch(show);
  select.onchange = async () => {
    await (binding.set ?? binding.propose)?.(options[select.selectedIndex].value);
    // The choice may have been refused.
    show();
  };
  return labelled(label, select, "choice");
}

/**
 * @param {string} label
 * @param {() => boolean} isOn
 * @param {(on: boolean) => unknown} set
 */
export function switchField(label, isOn, set) {
  const box = el("input", { type: "checkbox", onchange: () => set(box.checked) });
  watch(() => {
    box.checked = isOn();
  });
  return el("label", { className: "switch" }, box, label);
}

/**
 * @param {Control} control
 * @param {Binding} binding
 */
export function fieldFor(control, binding) {
  if (control.widget === "slider") return sliderField(control, binding);
  if (control.widget === "choice") return choiceField(control, binding);
  return switchField(control.label, binding.value, binding.set ?? binding.propose);
}
