// A question that checks itself. Python supplies the answers and the reason for each.
import { element } from "./dom.js";
import { lab } from "./kit.js";
import { judge } from "./typed.js";

function choices(ui) {
  const name = `nn-question-${Math.random()}`;
  const inputs = ui.content.answers.map(({ value }) => {
    const input = element("input", { type: "radio", name, onchange: () => ui.set({ answer: value }) });
    ui.panel.append(element("label", { class: "nn-toggle nn-option" }, input, value));
    return input;
  });
  return (answer) => {
    inputs.forEach((input, i) => (input.checked = ui.content.answers[i].value === answer));
    return ui.content.answers.find(({ value }) => value === answer);
  };
}

function number(ui) {
  const submit = () => ui.set({ answer: input.value });
  const onkeydown = (event) => event.key === "Enter" && submit();
  // A verdict belongs to the text that was checked, so typing takes it away.
  let shown = "";
  const oninput = () => ui.set({ answer: (shown = "") });
  const input = element("input", { type: "text", size: 10, autocomplete: "off", onkeydown, oninput });
  ui.onReset(() => (input.value = ""));
  ui.panel.append(element("label", { class: "nn-toggle" }, "Your answer", input));
  ui.button("Check", submit, { parent: ui.panel }).classList.add("nn-main");
  return (answer) => {
    if (answer !== shown) input.value = shown = answer;
    return answer === "" ? undefined : judge(String(answer), ui.content);
  };
}

// Her answer stays in this browser. The key is the question's text, which outlasts its number.
const key = (question) => `nnlib:answer:${question}`;

function recall(question) {
  try {
    const kept = JSON.parse(localStorage.getItem(key(question)));
    return kept?.version === 1 ? String(kept.answer) : "";
  } catch {
    return ""; // storage may be blocked, and the question works without it
  }
}

function keep(question, answer, right) {
  try {
    if (answer === "") localStorage.removeItem(key(question));
    else localStorage.setItem(key(question), JSON.stringify({ version: 1, question, answer, right }));
  } catch {
    // As above.
  }
}

export default lab((ui) => {
  const question = ui.spec.hint;
  // This browser has her latest answer. A saved notebook may hold an earlier one.
  if (recall(question)) ui.set({ answer: recall(question) });
  let last = "";
  const show = ui.content.kind === "choice" ? choices(ui) : number(ui);
  return ({ answer }) => {
    const { right, reason = "" } = show(answer) ?? {};
    ui.root.dataset.verdict = { true: "right", false: "wrong" }[right] ?? "";
    ui.say(({ true: "Right. ", false: "Not yet. " }[right] ?? "") + reason);
    if (answer === last) return;
    last = answer;
    keep(question, answer, right === true);
    ui.root.dispatchEvent(new CustomEvent("nn-answer", { bubbles: true, detail: { question, right: right === true } }));
  };
});
