/** "Change problem": the visitor's own first, then the catalog's landscapes and ready scenes. */

import { render } from "preact";
import { theme } from "../lib/appearance.js";
import { catalog } from "../lib/catalog.js";
import { byId } from "../lib/dom.js";
import { chooseLandscape } from "../state/landscape.js";
import { landscapeInfo } from "../state/scene.js";
import { embedded } from "../state/views.js";
import { Button } from "../widgets/basics.jsx";
import { goToBox, goToConstraints, goToEditor, goToFunction } from "./own-problem.jsx";

/** @import { ComponentChildren } from "preact" */

/** @type {Record<string, string>} The text shown in place of a thumbnail, for each kind of own problem. */
export const EMBLEMS = {
  formula: "f(x)",
  data: "x, y",
  method: "def",
  code: "def f",
  matrix: "[A]",
  limits: "x≥0",
};

const dialog = byId("gallery", HTMLDialogElement);
const close = () => dialog.close();

/** @param {{ title: string, choose: () => unknown, emblem?: string, thumbnail?: Record<string, string>, isCurrent?: boolean }} props */
function Tile({ title, choose, emblem = "", thumbnail, isCurrent }) {
  function leaveAndChoose() {
    close();
    if (!isCurrent) choose();
  }
  return (
    <Button class="tile" aria-current={isCurrent || undefined} onClick={leaveAndChoose}>
      {thumbnail ? (
        <img class="thumbnail" alt="" src={thumbnail[theme.value]} />
      ) : (
        <span class="thumbnail" aria-hidden="true">
          {EMBLEMS[emblem]}
        </span>
      )}
      <span>{title}</span>
    </Button>
  );
}

/** @param {{ title: string, class?: string, children: ComponentChildren }} props */
const Group = ({ title, children, ...rest }) => (
  <section {...rest}>
    <h3>{title}</h3>
    <div>{children}</div>
  </section>
);

/** @param {string} kind */
function chooseKind(kind) {
  const sample = catalog.landscapes.find(({ spec }) => spec.kind === kind);
  if (sample) chooseLandscape(sample);
}

const Gallery = () => (
  <div>
    <header>
      <h2>Choose a problem</h2>
      <Button class="icon" aria-label="Close" onClick={close}>
        ×
      </Button>
    </header>
    <Group title="Your own" class="own">
      <Tile emblem="formula" title="Type a formula" choose={() => goToBox("formula")} />
      <Tile emblem="limits" title="Set constraints" choose={goToConstraints} />
      <Tile emblem="data" title="Fit your data" choose={() => goToBox("data")} />
      {(embedded.value?.includes("code") ?? true) && (
        <>
          <Tile emblem="code" title="Write a function" choose={goToFunction} />
          <Tile emblem="method" title="Write a method" choose={goToEditor} />
        </>
      )}
      <Tile emblem="matrix" title="Paste a matrix" choose={() => goToBox("matrix")} />
    </Group>
    {catalog.groups.map(({ title, tiles }) => (
      <Group key={title} title={title}>
        {tiles.map(({ kind, ...tile }) => (
          <Tile
            key={kind}
            {...tile}
            isCurrent={landscapeInfo.value.spec.kind === kind}
            choose={() => chooseKind(kind)}
          />
        ))}
      </Group>
    ))}
    <Group title="Ready scenes" class="scenes">
      {catalog.ready.map(({ link, ...tile }) => (
        <Tile key={link} {...tile} choose={() => (location.hash = `${link}&play`)} />
      ))}
    </Group>
  </div>
);

/** It is rendered when first wanted, so that its pictures wait too. */
export function openGallery() {
  render(<Gallery />, dialog);
  // Its content fills it, so a click on the dialog itself is one on the backdrop.
  dialog.onclick = ({ target }) => target === dialog && close();
  addEventListener("hashchange", close);
  dialog.showModal();
  dialog.querySelector("section")?.querySelector("button")?.focus();
}
