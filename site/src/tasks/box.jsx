/** The student's box: the goal, how the last try did, the best so far, and the link to hand in. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { restore } from "../decks/staging.js";
import { useOwned } from "../lib/hooks.js";
import { same } from "../lib/reactive.js";
import { ask } from "../python/ask.js";
import { addressOf } from "../sharing/link.js";
import { place } from "../state/deck-place.js";
import { propose } from "../state/edits.js";
import { linkTo } from "../state/link.js";
import { allows } from "../state/locks.js";
import { notice } from "../state/notice.js";
import { selectOwnBall } from "../state/own.js";
import { ended, moveTo } from "../state/playback.js";
import { stageIsChanging, watchForDeparture } from "../state/queues.js";
import { scene } from "../state/scene.js";
import { revealPanel } from "../views/panels/panels.jsx";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { Copyable, TextField } from "../widgets/dialogs.jsx";
import { attemptsAt, typeName } from "./attempts.js";
import { isUnstored, studentName } from "./best-tries.js";

/**
 * @import { Scene } from "../types.js"
 * @typedef {ReturnType<typeof attemptsAt>} Attempts
 */

/** @param {import("./best-tries.js").Try | undefined} kept Without one, the scene on the stage. */
const sceneOf = (kept) => /** @type {Scene} */ ({ ...scene.value, ...kept?.scene });

/**
 * The name comes before the scene, so that a link that is cut short still says whose it is.
 * @param {Scene} attempt
 * @param {string | undefined} goal As Python writes it.
 */
function handInLink(attempt, goal) {
  const name = studentName
    .get()
    .replace(/\p{Cs}/gu, "")
    .trim();
  // Mail programs end a link at these.
  const signature = encodeURIComponent(name).replace(
    /['()!]/g,
    (c) => `%${c.charCodeAt(0).toString(16)}`,
  );
  const fragment = name && goal && linkTo(attempt);
  const fields = `&name=${signature}&task=${place.value?.part}&goal=${goal}&`;
  return fragment ? addressOf(fragment.replace("&", fields)) : "";
}

/** @param {{ attempts: Attempts }} props */
function HandingIn({ attempts: { own, described, sign, take } }) {
  const name = studentName.get();
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    addEventListener("pagehide", sign);
    return () => removeEventListener("pagehide", sign);
  }, []);
  useLayoutEffect(() => {
    if (box.current?.matches(":focus-within")) box.current.scrollIntoView({ block: "nearest" });
  }, [name]);
  const goal = described.value.value?.goalInLink;
  const link = stageIsChanging.value ? "" : handInLink(sceneOf(own.value), goal);
  const holds = own.value ? "your best so far" : "what is on the stage";
  return (
    <div class="fields handing-in" ref={box}>
      <TextField
        label="Your name"
        value={name}
        set={typeName}
        onChange={sign}
        autocomplete="name"
        maxLength={100}
      />
      <div hidden={!link} onClickCapture={take} onCopyCapture={take}>
        <Copyable label="Link to hand in" text={link} />
      </div>
      <p class="aside">
        {name.trim()
          ? `The link holds ${holds}. Send it to your instructor.`
          : "Type your name to get the link to hand in."}
      </p>
    </div>
  );
}

/** @param {{ attempts: Attempts, isHomework: boolean }} props */
function Best({ attempts: { best, own, clearBest }, isHomework }) {
  const [kept, name] = [best.value, studentName.get().trim()];
  if (!kept) return null;
  const whose = kept === own.value ? name && ` by ${name}` : ", without a name";
  async function bringBack() {
    const wanted = sceneOf(kept);
    const hasLeft = watchForDeparture();
    // A try that an earlier release stored lacks fields that the task locks. Python fills them in.
    const { final } = await ask("scenes.check", { scene: wanted });
    if (hasLeft()) return;
    const filled = { ...(final?.scene ?? wanted), landscape: wanted.landscape };
    notice.value = await propose({ change: () => filled });
    moveTo(Infinity);
  }
  return (
    <p class="best">
      Best so far{isHomework && whose}: {kept.text}
      {kept.met && ", which meets the goal"}.
      {isUnstored.value && " This browser would not store it, so a reload loses it."}{" "}
      <Button class="link inline" hidden={same(sceneOf(kept), scene.value)} onClick={bringBack}>
        Bring it back
      </Button>{" "}
      <Button class="link inline" onClick={clearBest}>
        Clear it
      </Button>
    </p>
  );
}

function writeMethod() {
  selectOwnBall();
  revealPanel("code");
}

/** @param {{ given: Scene, task: import("./attempts.js").Task, isHomework: boolean }} props */
export function TaskBox({ given, task, isHomework }) {
  const attempts = useOwned(() => attemptsAt(given, task, isHomework));
  const { value, error } = attempts.described.value;
  const awaited = ended.value ? "Judging…" : "Press Go to try.";
  const idle = attempts.judged.value.error ? "There is no run to judge." : awaited;
  return (
    <section class="task" aria-label="Task">
      <div class="brief">
        <p class="goal">
          {error ? `This task cannot be done. ${error.message}` : (value?.goal ?? "…")}
        </p>
        <p class="aside">{value?.rules}</p>
        <p class={attempts.outcome.value?.met ? "outcome met" : "outcome"} role="status">
          {attempts.verdict.value || idle}
        </p>
      </div>
      <Best attempts={attempts} isHomework={isHomework} />
      <div class="actions">
        {allows("code") && <Button onClick={writeMethod}>Write your method</Button>}
        <LinkButton onClick={restore}>Start again</LinkButton>
      </div>
      {isHomework && <HandingIn attempts={attempts} />}
    </section>
  );
}
