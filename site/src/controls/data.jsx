/** The form for a visitor's own table. It never leaves the browser. */

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import {
  choose,
  editsUnderWay,
  fitSpec,
  fitTheSample,
  hasOwnTable,
  reading,
  readTable,
  refused,
  stopFitting,
} from "../state/tables.js";
import { LinkButton } from "../widgets/basics.jsx";
import { Classify } from "../widgets/classify.jsx";
import { ReadingCard, TableInput } from "../widgets/table-input.jsx";
import { ModelFields } from "./model.jsx";

/** Work that takes longer than this is shown, and can be stopped. */
const NOTICEABLE_MS = 400;

function Progress() {
  const isNoticeable = useSignal(false);
  useEffect(() => {
    const timer = setTimeout(() => (isNoticeable.value = true), NOTICEABLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div class="working" hidden={!isNoticeable.value}>
      <span class="aside" role="status">
        {isNoticeable.value && "Reading and fitting…"}
      </span>
      <progress aria-label="Fitting" />
      <LinkButton onClick={stopFitting}>Stop fitting</LinkButton>
    </div>
  );
}

export function DataForm() {
  return (
    <>
      <TableInput label="Paste columns from a spreadsheet" inUse={reading.value} read={readTable}>
        {hasOwnTable.value && <LinkButton onClick={fitTheSample}>Use the sample points</LinkButton>}
        <Classify reading={refused.value ?? reading.value} />
      </TableInput>
      {editsUnderWay.value > 0 && <Progress />}
      <ReadingCard reading={refused.value ?? reading.value} choose={choose}>
        {refused.value && hasOwnTable.value && (
          <p class="aside">The table before it stays in use.</p>
        )}
      </ReadingCard>
      {fitSpec.value && <ModelFields />}
    </>
  );
}
