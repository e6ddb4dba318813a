/** An editor for Python. CodeMirror is large, so load whatever uses this lazily. */

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useUniqueId } from "./field.jsx";

const FAULTY = Decoration.line({ class: "faulty" });
/** Holds what a component's props configure. */
const fromProps = new Compartment();

/** @param {EditorView} view */
function releaseTab(view) {
  view.setTabFocusMode(Infinity);
  return true;
}

const EXTENSIONS = [
  lineNumbers(),
  // Code from a link must not hide anything, past the edge or behind a control character.
  EditorView.lineWrapping,
  highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/ }),
  history(),
  pythonLanguage,
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(classHighlighter),
  fromProps.of([]),
  keymap.of([
    { key: "Escape", run: releaseTab },
    indentWithTab,
    ...defaultKeymap,
    ...historyKeymap,
  ]),
  EditorView.domEventObservers({ blur: (_, view) => view.setTabFocusMode(false) }),
];

/** @type {Map<string, EditorState>} Each document keeps its cursor and its history of edits. */
const savedStates = new Map();

/**
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.name Identifies the document. A new `text` under the same name is an undoable edit.
 * @param {string} props.text
 * @param {(text: string) => void} [props.onEdit] Without it, the text can only be read.
 * @param {() => unknown} props.onRun Called on Ctrl+Enter.
 * @param {number | null} [props.faultyLine]
 * @param {boolean} [props.opensAtEnd]
 */
export function CodeEditor({ label, name, text, onEdit, onRun, faultyLine, opensAtEnd }) {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const view = useMemo(() => new EditorView(), []);
  const keysId = useUniqueId();
  const shows = (/** @type {EditorState} */ state) => state.doc.eq(state.toText(text));

  useLayoutEffect(() => {
    host.current?.prepend(view.dom);
    if (opensAtEnd) {
      view.requestMeasure({
        read: () => view.scrollDOM.scrollHeight,
        write: (top) => view.scrollDOM.scrollTo({ top }),
      });
    }
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    // A document that only changed its name stays as it is.
    if (!text || !shows(view.state)) {
      const kept = savedStates.get(name);
      view.setState(
        kept && shows(kept) ? kept : EditorState.create({ doc: text, extensions: EXTENSIONS }),
      );
    }
    return () => savedStates.set(name, view.state);
  }, [name]);

  useLayoutEffect(() => {
    if (!shows(view.state)) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({
        changes,
        annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
      });
    }
    const { doc } = view.state;
    const lines = faultyLine && faultyLine <= doc.lines ? [doc.line(faultyLine).from] : [];
    const run = () => {
      onRun();
      return true;
    };
    const attributes = { "aria-label": label, "aria-describedby": keysId, tabindex: "0" };
    view.dispatch({
      effects: fromProps.reconfigure([
        keymap.of([{ key: "Mod-Enter", run }]),
        EditorState.readOnly.of(!onEdit),
        EditorView.contentAttributes.of(attributes),
        EditorView.decorations.of(Decoration.set(lines.map((at) => FAULTY.range(at)))),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions[0].annotation(Transaction.remote))
            onEdit?.(`${state.doc}`);
        }),
      ]),
    });
  });

  useLayoutEffect(() => {
    const { state, scrollDOM } = view;
    if (!faultyLine || faultyLine > state.doc.lines) return;
    // Only the editor scrolls: the visitor may be looking at the map.
    const { top } = view.lineBlockAt(state.doc.line(faultyLine).from);
    scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  }, [name, faultyLine]);

  return (
    <div ref={host} class="editor">
      <p id={keysId} class="keys aside" hidden={!onEdit}>
        Ctrl+Enter runs. Tab indents; Esc, then Tab leaves.
      </p>
    </div>
  );
}
