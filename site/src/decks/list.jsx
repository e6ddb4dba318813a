/** The list of lessons, track by track. */

import { place } from "../state/deck-place.js";
import { lessons } from "../state/decks.js";
import { notice } from "../state/notice.js";
import { Button } from "../widgets/basics.jsx";
import { Dialog, reporting, showDialog } from "../widgets/dialogs.jsx";
import { Inline, Prose } from "./markdown.jsx";

const TOOLS = {
  "My deck": async () => (await import("./editor.jsx")).showEditor(),
  "Set a task": async () => (await import("./editor.jsx")).setTask(),
  "Mark hand-ins": async () => (await import("../tasks/marking.jsx")).showMarking(),
};

/** @param {{ close: () => void }} props */
function List({ close }) {
  const tracks = [...new Set(lessons.value.map(({ track }) => track))];
  return (
    <Dialog title="Lessons" class="lesson-list" light close={close} closing="Close the list">
      <div class="offers">
        {Object.entries(TOOLS).map(([label, open]) => (
          <Button
            onClick={() => {
              close();
              reporting(notice, open);
            }}
          >
            {label}
          </Button>
        ))}
      </div>
      <div class="tracks">
        {tracks.map((name) => (
          <section>
            <h3>{name || "Gradient descent"}</h3>
            <ol>
              {lessons.value
                .filter(({ track }) => track === name)
                .map(({ id, deck, summary }) => (
                  <li>
                    <a
                      href={`#lesson=${id}`}
                      aria-current={id === place.value?.id || undefined}
                      onClick={close}
                    >
                      <strong>
                        <Inline text={deck.title} />
                      </strong>
                      <Prose text={summary} class="" />
                    </a>
                  </li>
                ))}
            </ol>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

export function showList() {
  if (!document.querySelector(".lesson-list[open]")) showDialog((close) => <List close={close} />);
}
