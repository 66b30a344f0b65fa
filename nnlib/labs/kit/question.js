// A question that checks itself. Python supplies the answers and the reason for each.
import { element } from "./dom.js";
import { lab } from "./kit.js";

// Reads "−1.5", "1,5", "3/4" and "12%" (as 12). Anything else is not a number.
function parse(text) {
  const parts = text.replace(/\s|%$/g, "").replaceAll("−", "-").replaceAll(",", ".").split("/");
  const [top, bottom = 1] = parts.map((part) => (part === "" ? NaN : Number(part)));
  return parts.length > 2 ? NaN : top / bottom;
}

function judgeNumber(text, { answers, tolerance, otherwise }) {
  // The comma in "1,250" may mark thousands or decimals.
  if (/^[-−]?[1-9]\d{0,2}(,\d{3})+$/.test(text.trim())) {
    return { reason: "Leave out the comma, or use a point for decimals." };
  }
  const number = parse(text);
  if (!Number.isFinite(number)) return { reason: "Type a number, such as 12 or −0.5." };
  const match = answers.find(({ value }) => Math.abs(value - number) <= tolerance);
  return match ?? { right: false, reason: otherwise };
}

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
  const input = element("input", { type: "text", size: 10, autocomplete: "off", onkeydown });
  ui.panel.append(element("label", { class: "nn-toggle" }, "Your answer", input));
  ui.button("Check", submit, { parent: ui.panel }).classList.add("nn-main");
  return (answer) => {
    input.value = answer;
    return answer === "" ? undefined : judgeNumber(String(answer), ui.content);
  };
}

export default lab((ui) => {
  const show = ui.content.kind === "choice" ? choices(ui) : number(ui);
  return ({ answer }) => {
    const { right, reason = "" } = show(answer) ?? {};
    ui.root.dataset.verdict = { true: "right", false: "wrong" }[right] ?? "";
    ui.say(({ true: "Right. ", false: "Not yet. " }[right] ?? "") + reason);
  };
});
