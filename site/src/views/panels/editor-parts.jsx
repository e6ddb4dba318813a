/** What the editors of a method and of a function share: the header with Run, and stray drafts. */

import { python } from "../../python/ask.js";
import { keepDraft } from "../../state/drafts.js";
import { LinkButton } from "../../widgets/basics.jsx";

/**
 * @param {object} props
 * @param {boolean} props.isNew Whether the editor's text has yet to be run.
 * @param {string | false} props.unread What to read before pressing Run, if code waits for that.
 * @param {string} props.status Shown when none of those applies.
 * @param {string | false} [props.problem]
 * @param {(() => void) | false} props.onRevert
 * @param {() => unknown} props.onRun
 * @param {import("preact").Ref<HTMLButtonElement>} [props.runButton]
 * @param {import("preact").ComponentChildren} [props.children] Further controls.
 */
export function RunHeader({
  isNew,
  unread,
  status,
  problem,
  onRevert,
  onRun,
  runButton,
  children,
}) {
  function progress() {
    if (isNew) return "Edited since the last run";
    if (unread) return "Not run yet";
    return python.sandboxIsStarting.value ? "Starting the sandbox…" : status;
  }
  return (
    <>
      <div class="lead">
        <p class="caption" role="status">
          {progress()}
        </p>
        {children}
        {onRevert && <LinkButton onClick={onRevert}>Revert</LinkButton>}
        <button ref={runButton} type="button" class="primary" title="Ctrl+Enter" onClick={onRun}>
          Run
        </button>
      </div>
      <p class="code-note" hidden={!unread}>
        This code has not been run. Read {unread}, then press Run. It runs in a sandbox, without the
        network or your stored data.
      </p>
      <p class="code-note failed" role="alert" hidden={!problem}>
        {problem}
      </p>
    </>
  );
}

/**
 * A draft whose ball or function has gone, as when a link was opened.
 * @param {{ storedAs: string, of: string, disabled: boolean, restore: () => void }} props
 */
export function StrayDraft({ storedAs, of, disabled, restore }) {
  const discard = () => keepDraft(storedAs, null);
  function restoreOnce() {
    restore();
    discard();
  }
  return (
    <div class="actions strays">
      <span class="aside">Your earlier draft of {of}</span>
      <LinkButton disabled={disabled} onClick={restoreOnce}>
        Restore
      </LinkButton>
      <LinkButton onClick={discard}>Discard</LinkButton>
    </div>
  );
}
