// The code editor. The build bundles this file with CodeMirror, as the global `BookEditor`.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

// The classes that Pygments gives to the book's other code, so that one set of colours serves both.
const colours = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.number, class: "m" },
  { tag: [tags.definition(tags.className), tags.function(tags.definition(tags.variableName))], class: "nf" },
  { tag: tags.comment, class: "c" },
]);

export function create({ parent, text, label, hint, onChange, onRun }) {
  // Tab indents once she is working here. If she is only passing through, it moves on.
  let working = false;
  const ifWorking = (command) => (view) => working && command(view);
  const run = () => (onRun(), true);
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(colours),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        { key: "Tab", run: ifWorking(indentMore), shift: ifWorking(indentLess) },
        { key: "Escape", run: () => (working = false) },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": hint, tabindex: "0" }),
      EditorView.domEventObservers({
        mousedown: () => (working = true),
        blur: () => (working = false),
      }),
      // A phone's keyboard makes curly quotes, which Python refuses.
      EditorView.inputHandler.of((view, from, to, typed) => {
        const straight = { "“": '"', "”": '"', "‘": "'", "’": "'" }[typed];
        if (straight) view.dispatch({ changes: { from, to, insert: straight }, selection: { anchor: from + 1 } });
        return Boolean(straight);
      }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        working = view.hasFocus;
        onChange(update.state.doc.toString());
      }),
    ],
  });
  return {
    focus: () => view.focus(),
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
  };
}
