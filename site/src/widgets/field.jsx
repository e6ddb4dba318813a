/** Widgets for one setting each, built from Python's description of it. */

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { readNumber } from "../lib/numbers.js";
import { Button } from "./basics.jsx";
import { notchesOf, nudged, positionAmong } from "./notches.js";

/**
 * @import { ComponentChildren } from "preact"
 * @import { Control, SliderControl } from "../types.js"
 *
 * @typedef {object} Binding
 * @property {any} value
 * @property {(value: any) => Promise<string>} propose Checks a typed value and sets it. Resolves to an error message, or "".
 * @property {(value: any) => unknown} [set] Sets, unchecked, a value that the widget offered.
 * @property {boolean} [disabled]
 * @property {boolean} [mayRefuse] Whether even a value within a slider's range needs `propose`.
 * @property {{ at: number, text: string } | null} [tick] A mark on a slider.
 */

/** @param {number | null} value */
function brief(value) {
  if (value === null) return "";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
}

/**
 * A control under its label. The control takes the id that `children` is called with.
 * @param {{ label: string, class?: string, synonym?: string, children: (id: string) => ComponentChildren }} props
 */
export function Labelled({ label, class: className = "", synonym, children }) {
  const id = useUniqueId();
  return (
    <div class={`field ${className}`.trim()}>
      <label for={id} data-synonym={synonym || undefined}>
        {label}
      </label>
      {children(id)}
    </div>
  );
}

let idsMade = 0;

/** Return an id that is unique in the page. Preact's own is unique only within one root. */
export function useUniqueId() {
  return useMemo(() => `control-${++idsMade}`, []);
}

/**
 * Says what is wrong with the control whose `aria-describedby` is this id.
 * @param {{ id?: string, children: ComponentChildren }} props
 */
export function Problem({ id, children }) {
  return (
    <p id={id} class="problem" role="alert" hidden={!children}>
      {children}
    </p>
  );
}

/**
 * A box for typing an exact number. It shows five digits, and all of them while it has the focus.
 * If `empty` gives a placeholder, an empty box means null. What is being typed is never written over.
 * @param {Binding & { label: string, isWhole?: boolean, signed?: boolean, empty?: string, class?: string, synonym?: string, children?: ComponentChildren }} props
 */
export function NumberField({ label, value, propose, isWhole = false, signed, empty, ...rest }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const isTyping = useRef(false);
  const problem = useSignal("");
  // An edit that was undone while it waited leaves `value` as it was, and the box must go back to it.
  const editsEnded = useSignal(0);
  const whole = String(value ?? "");
  const box = () => /** @type {HTMLInputElement} */ (input.current);

  useLayoutEffect(() => {
    problem.value = "";
    if (isTyping.current) return;
    const hasFocus = document.activeElement === box();
    const isSelected = box().selectionStart === 0 && box().selectionEnd === box().value.length;
    box().value = hasFocus ? whole : brief(value);
    if (hasFocus && isSelected) box().select();
  }, [value, editsEnded.value]);

  function showAllDigits() {
    if (box().value !== brief(value) || box().value === whole) return;
    box().value = whole;
    box().select();
  }
  function showFewDigits() {
    isTyping.current = false;
    if (box().value === whole) box().value = brief(value);
  }
  async function submit() {
    isTyping.current = false;
    const number = empty && !box().value.trim() ? null : readNumber(box().value, isWhole);
    const typed = box().value;
    problem.value = typeof number === "string" ? number : await propose(number);
    if (!problem.value && input.current?.value === typed) editsEnded.value += 1;
  }

  const message = problem.value;
  return (
    <Labelled label={label} class={rest.class} synonym={rest.synonym}>
      {(id) => (
        <>
          <input
            id={id}
            ref={input}
            type="text"
            // Phones' decimal keypads have no minus sign.
            inputMode={signed ? "text" : "decimal"}
            autocomplete="off"
            spellcheck={false}
            placeholder={empty}
            disabled={rest.disabled}
            aria-invalid={Boolean(message)}
            aria-describedby={`${id}-problem`}
            onInput={() => (isTyping.current = true)}
            onFocus={showAllDigits}
            onBlur={showFewDigits}
            onChange={submit}
          />
          {rest.children}
          <Problem id={`${id}-problem`}>{message}</Problem>
        </>
      )}
    </Labelled>
  );
}

/** @param {Binding & { control: SliderControl }} props */
export function SliderField({ control, value, propose, set = propose, mayRefuse, tick, disabled }) {
  const { low, high, step } = control;
  const name = `${control.label} ${control.symbol}`.trim();
  const notches = useMemo(() => notchesOf(control), [low, high, step]);
  const last = notches.length - 1;
  const position = Math.round(positionAmong(notches, value));

  /** @param {number} typed One that the slider could have given need not wait for Python. */
  async function proposeTyped(typed) {
    const isOffered = typed >= low && typed <= high && !mayRefuse;
    const refusal = await (isOffered ? set : propose)(typed);
    return typeof refusal === "string" ? refusal : "";
  }
  /** @type {(sign: string, verb: string, direction: number) => ComponentChildren} */
  const nudge = (sign, verb, direction) => (
    <Button
      class="nudge"
      aria-label={`${verb} ${name}`}
      disabled={disabled}
      onClick={() => set(nudged(control, value, direction))}
    >
      {sign}
    </Button>
  );

  return (
    <NumberField
      label={name}
      class="slider"
      synonym={control.synonym}
      value={value}
      propose={proposeTyped}
      signed={low < 0}
      disabled={disabled}
    >
      {nudge("−", "Lower", -1)}
      <div class="track">
        {/* A linear slider holds the value itself; a logarithmic one holds the number of its notch. */}
        <input
          type="range"
          aria-label={`${name} slider`}
          aria-valuetext={brief(value)}
          min={step ? low : 0}
          max={step ? high : last}
          step={step ?? 1}
          value={step ? notches[position] : position}
          disabled={disabled}
          style={{ "--share": position / last }}
          onInput={({ currentTarget: { valueAsNumber } }) =>
            set(step ? valueAsNumber : notches[valueAsNumber])
          }
        />
        {tick && tick.at >= notches[0] && tick.at <= notches[last] && (
          <span
            class="tick"
            title={brief(tick.at)}
            style={{ "--share": positionAmong(notches, tick.at) / last }}
          >
            {tick.text}
          </span>
        )}
      </div>
      {nudge("+", "Raise", 1)}
    </NumberField>
  );
}

/** @param {{ label: string, options: { value: unknown, label: string }[], value: unknown, set: (value: any) => unknown, disabled?: boolean }} props */
export function ChoiceField({ label, options, value, set, disabled }) {
  // The menu keeps the visitor's choice until that is taken or refused.
  const pending = useSignal(/** @type {number | null} */ (null));
  const index = pending.value ?? options.findIndex((option) => option.value === value);
  /** @param {number} chosen */
  async function choose(chosen) {
    pending.value = chosen;
    await set(options[chosen].value);
    if (pending.value === chosen) pending.value = null;
  }
  return (
    <Labelled label={label} class="choice">
      {(id) => (
        <select
          id={id}
          disabled={disabled}
          value={options[index]?.label ?? ""}
          onChange={(event) => choose(event.currentTarget.selectedIndex)}
        >
          {options.map((option) => (
            <option key={option.label}>{option.label}</option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

/** @param {{ label: string, value: boolean, set: (on: boolean) => unknown, disabled?: boolean }} props */
export function SwitchField({ label, value, set, disabled }) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => set(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/**
 * The widget that a control's description asks for.
 * @param {Binding & { control: Control }} props
 */
export function Field({ control, ...binding }) {
  if (control.widget === "slider") return <SliderField control={control} {...binding} />;
  const { value, disabled, propose, set = propose } = binding;
  const shared = { label: control.label, value, set, disabled };
  if (control.widget === "choice") return <ChoiceField options={control.options} {...shared} />;
  return <SwitchField {...shared} />;
}

/**
 * Return the props by which a field shows and sets a signal.
 * @template T
 * @param {{ value: T }} held
 */
export const boundTo = (held) => ({
  value: held.value,
  set: (/** @type {T} */ to) => (held.value = to),
});
