/** The selected ball's schedule for η. */

import { catalog } from "../lib/catalog.js";
import { propose } from "../state/edits.js";
import { allows } from "../state/locks.js";
import { isLoop, selectedBall, selectedControls } from "../state/scene.js";
import { ballKey, onBall } from "../state/values.js";
import { ChoiceField, NumberField } from "../widgets/field.jsx";

/** @typedef {import("../lib/catalog.js").Schedule} Schedule */

/** @type {[Exclude<keyof Schedule, "shape">, string, boolean][]} With whether it is whole. */
const NUMBERS = [
  ["length", "over steps", true],
  ["final", "down to, × η", false],
  ["power", "power", false],
  ["warmup", "warm-up steps", true],
];

const NONE_FOR_A_LOOP = "A loop takes no schedule. Write one inside it, as in lr *= 0.99.";

/** @param {import("../types.js").Ball} ball */
const scheduleOf = (ball) => ({ ...catalog.noSchedule, ...ball.schedule });

/** @param {Partial<Schedule>} changes */
function reschedule(changes) {
  const { number } = selectedBall.value;
  const change = onBall(number, (ball) => {
    const schedule = { ...scheduleOf(ball), ...changes };
    const isNone = schedule.shape === catalog.noSchedule.shape && !schedule.warmup;
    return { ...ball, schedule: isNone ? null : schedule };
  });
  // The second key keeps a new shape from outdating a length that still waits.
  const sets = [ballKey(number, "own schedule"), ...Object.keys(changes)];
  return propose({ change, sets, rewinds: "unless ended" });
}

export function ScheduleFields() {
  const ball = selectedBall.value;
  if (isLoop(ball.number)) return <p class="aside">{NONE_FOR_A_LOOP}</p>;
  if (!("lr" in selectedControls.value)) return <p class="aside">{catalog.whyNoSchedule}</p>;
  const schedule = scheduleOf(ball);
  const used = [...catalog.schedules[schedule.shape].settings, "warmup"];
  const disabled = !allows("schedule");
  return (
    <div class="pair">
      <ChoiceField
        label="Schedule for η"
        options={Object.entries(catalog.schedules).map(([value, { title }]) => ({
          value,
          label: title,
        }))}
        value={schedule.shape}
        set={(shape) => reschedule({ shape })}
        disabled={disabled}
      />
      {NUMBERS.filter(([name]) => used.includes(name)).map(([name, label, isWhole]) => (
        <NumberField
          key={name}
          label={label}
          value={schedule[name]}
          isWhole={isWhole}
          disabled={disabled}
          propose={(value) => reschedule({ [name]: value })}
        />
      ))}
    </div>
  );
}
