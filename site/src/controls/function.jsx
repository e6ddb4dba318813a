/** The form for a function's constants, its penalty and constraints, and the columns that it finds in `data`. */

import { functionSpec, readFunctionTable, tableReading, tickColumns } from "../state/function.js";
import { landscapeInfo } from "../state/scene.js";
import { withChoice } from "../state/table-sources.js";
import { SwitchField } from "../widgets/field.jsx";
import { ReadingCard, TableInput } from "../widgets/table-input.jsx";
import { ConstantSliders } from "./formula-names.jsx";
import { PenaltyField, typedConstraints } from "./penalty.jsx";
import { TypedBox } from "./typed-box.jsx";

const { constraints } = typedConstraints(functionSpec);

export function FunctionForm() {
  const [constants, reading] = [functionSpec.value?.constants ?? {}, tableReading.value];
  /** @type {string[]} */
  const ticked = functionSpec.value?.columns ?? [];
  /** @type {(name: string, isOn: boolean) => unknown} */
  const tick = (name, isOn) =>
    reading &&
    tickColumns(reading.source, (old) => (isOn ? [...old, name] : old.filter((n) => n !== name)));
  return (
    <>
      <ConstantSliders values={constants} />
      <details>
        <summary>Penalty and constraints</summary>
        <div class="fields">
          <PenaltyField />
          <TypedBox
            typed={constraints}
            label="subject to"
            placeholder={`such as ${landscapeInfo.value.names[0]} ≥ 0`}
          />
        </div>
      </details>
      <details open={Boolean(reading)}>
        <summary>A table for the code</summary>
        <div class="fields">
          <TableInput label="Paste a table" inUse={reading} read={readFunctionTable} />
          <ReadingCard
            reading={reading}
            choose={(choice, value) => reading && tickColumns(withChoice(reading, choice, value))}
          />
          {reading?.usable && (
            <>
              <fieldset class="names" aria-label="Columns for the code">
                {reading.usable.map((name) => (
                  <SwitchField
                    key={name}
                    label={name}
                    value={ticked.includes(name)}
                    set={(isOn) => tick(name, isOn)}
                  />
                ))}
              </fieldset>
              <p class="aside">
                A ticked column is an array,{" "}
                <code>data[{JSON.stringify(ticked[0] ?? reading.usable[0])}]</code>, with NaN for a
                gap. Only ticked columns reach the code or a link. {reading.remarks?.join(" ")}
              </p>
            </>
          )}
        </div>
      </details>
    </>
  );
}
