/** The selected ball's code: a built-in method's to read, or the visitor's own to edit. */

import { useSignal } from "@preact/signals";
import { catalog } from "../../lib/catalog.js";
import { byId } from "../../lib/dom.js";
import { PRIORITY, useQuery } from "../../python/ask.js";
import { codeOf, objectionTo, trust } from "../../python/trust.js";
import { draftKey, drafts, OF_FUNCTION } from "../../state/drafts.js";
import { cursor } from "../../state/playback.js";
import { addOwnBall, hasRoom } from "../../state/race.js";
import { frozenAt, landscapeInfo, scene, sceneIsKnown, selectedBall } from "../../state/scene.js";
import { Button, LinkButton } from "../../widgets/basics.jsx";
import { lazy } from "../../widgets/lazy.jsx";
import { StrayDraft } from "./editor-parts.jsx";
import { Listing } from "./listing.jsx";

const FunctionEditor = lazy(async () => (await import("./function.jsx")).FunctionEditor);
const OwnMethodEditor = lazy(async () => (await import("./own-method.jsx")).OwnMethodEditor);

/** @param {{ onCopy: () => void, children: import("preact").ComponentChildren }} props */
function BuiltIn({ onCopy, children }) {
  const answer = useQuery(
    "code.source",
    () =>
      selectedBall.value.method in catalog.methods ? { method: selectedBall.value.method } : null,
    { priority: PRIORITY.panel, subject: (args) => args },
  );
  const { source, template } = answer.value.value ?? {};
  function copy() {
    if (!template) return;
    // The click removes the button, so the panel takes the focus until the editor is there.
    byId("panel-code").focus({ preventScroll: true });
    onCopy();
    trust(template);
    addOwnBall(template, frozenAt(selectedBall.value, cursor.value));
  }
  return (
    <div class="code">
      <div class="lead">
        <p class="caption">
          {hasRoom.value
            ? "The rule, and the Python that runs it"
            : "The race is full. Remove a ball to edit a copy."}
        </p>
        <Button disabled={!template || !hasRoom.value} onClick={copy}>
          Edit a copy
        </Button>
      </div>
      {children}
      <div class="rule">
        {catalog.methods[selectedBall.value.method]?.mathml.map((__html) => (
          // This markup comes from the build, never from a visitor.
          <div dangerouslySetInnerHTML={{ __html }} />
        ))}
      </div>
      <Listing label="Source" code={source} />
    </div>
  );
}

function NetworkPasses() {
  const answer = useQuery("network.source", () => ({}), { priority: PRIORITY.panel });
  const title = "The network’s forward and backward passes";
  return (
    <div class="code">
      <p class="caption">{title}</p>
      <Listing id="passes" label={title} code={answer.value.value?.source} />
    </div>
  );
}

function StrayDrafts() {
  const present = scene.value.balls.map(draftKey);
  const strays = [...drafts.value].filter(
    ([key]) => !present.includes(key) && !key.startsWith(OF_FUNCTION),
  );
  if (!sceneIsKnown.value) return null;
  return strays.map(([key, text]) => {
    const title = /title = "(.{1,40})"|class (\w{1,40})\(Optimizer/.exec(text);
    const name = title?.[1] ?? title?.[2] ?? /^def (\w{1,40})/m.exec(text)?.[1];
    return (
      <StrayDraft
        key={key}
        storedAs={key}
        of={name ?? "a method"}
        disabled={!hasRoom.value}
        restore={() => addOwnBall(text)}
      />
    );
  });
}

export function Code() {
  const isNewCopy = useSignal(false);
  const isNetwork = landscapeInfo.value.box === "network";
  const { landscape } = scene.value;
  // A ball's Run would do nothing while the function waits.
  if (selectedBall.value.code !== undefined && objectionTo(...codeOf({ landscape }))?.waits)
    return <FunctionEditor />;
  return (
    <>
      {selectedBall.value.path ? (
        <p class="absent">A recorded path has no code.</p>
      ) : selectedBall.value.code === undefined ? (
        <BuiltIn onCopy={() => (isNewCopy.value = true)}>
          {isNetwork && (
            <div class="actions">
              <LinkButton onClick={() => byId("passes").focus()}>
                Backpropagation is below
              </LinkButton>
            </div>
          )}
        </BuiltIn>
      ) : (
        <OwnMethodEditor isNewCopy={isNewCopy} />
      )}
      {isNetwork && <NetworkPasses />}
      <StrayDrafts />
    </>
  );
}
