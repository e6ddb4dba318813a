/** Adding a table of iterates to the scene as a ball. */

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ask } from "../python/ask.js";
import { watchForDeparture } from "../state/queues.js";
import { addRecordedBall } from "../state/race.js";
import { landscapeInfo } from "../state/scene.js";
import { forPython, sourceFrom, UNOPENED, withChoice } from "../state/table-sources.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { ReadingCard, TableInput } from "../widgets/table-input.jsx";

/**
 * @import { Reading, Source } from "../state/table-sources.js"
 * @import { Ball } from "../types.js"
 */

const MOST_NAMED = 4;
const LONGEST_NAME = 60;

/** @param {{ close: () => void }} props */
export function RecordedPath({ close }) {
  const { names } = landscapeInfo.value;
  const reading = useSignal(
    /** @type {Reading & { ball?: Ball, report?: string } | null} */ (null),
  );
  const name = useRef("");
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => box.current?.querySelector("textarea")?.focus(), []);

  /** @param {Source} source */
  async function readSource(source) {
    const hasLeft = watchForDeparture();
    const args = { source: forPython(source), names, name: name.current };
    const { final, error } = await ask("recorded.read", args, { channel: "recorded path" });
    if (!hasLeft() && (final || error))
      reading.value = { problem: error?.message, ...final, source };
  }
  /** @type {(content: Blob, text?: string) => Promise<void>} */
  async function read(content, text) {
    const stem = content instanceof File ? content.name.replace(/\.\w+$/, "").trim() : "";
    name.current = [...stem].slice(0, LONGEST_NAME).join("") || "Recorded run";
    const source = await sourceFrom(content, text);
    if (source) await readSource(source);
    else reading.value = UNOPENED;
  }
  /** @param {DragEvent} event Elsewhere on the page, a dropped table is data to fit. */
  function onDrop(event) {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    read(file);
  }
  const now = reading.value;
  const ball = now?.ball?.start?.length === names.length && now.ball;
  useLayoutEffect(() => {
    if (ball) box.current?.scrollIntoView({ block: "nearest" });
  }, [ball]);
  const columns = names.length > MOST_NAMED ? [names[0], "…", names.at(-1)] : names;
  return (
    <div ref={box} class="own-form recorded-path" onDropCapture={onDrop}>
      <TableInput label={`Iterates (${columns.join(", ")}), one a row`} inUse={null} read={read}>
        <LinkButton onClick={close}>Cancel</LinkButton>
      </TableInput>
      <ReadingCard
        reading={now}
        choose={(choice, value) => now && readSource(withChoice(now, choice, value))}
      />
      {ball && (
        <div class="actions">
          <Button
            onClick={() => {
              addRecordedBall(ball);
              close();
            }}
          >
            Add as a ball
          </Button>
          <span class="aside">{now.report}</span>
        </div>
      )}
    </div>
  );
}
