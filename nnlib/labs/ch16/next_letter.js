import { lab } from "../kit/kit.js";
import { chances, encode, likeliest, textBox } from "./letters.js";

const AT_A_TIME = 160; // letters written before it pauses

function sample(p) {
  let left = Math.random();
  const number = p.findIndex((chance) => (left -= chance) < 0);
  return number < 0 ? p.indexOf(Math.max(...p)) : number; // rounding can leave a little over
}

export default lab((ui) => {
  const { content } = ui;
  const showText = textBox(ui, 4);
  const showBars = likeliest(ui, { wide: true });
  const next = ({ text, temperature }) => chances(content.model, encode(text, content), content, temperature);
  const addLetter = () => ui.set({ text: ui.values.text + content.alphabet[sample(next(ui.values))] });
  let written = 0;
  function step() {
    addLetter();
    return ++written % AT_A_TIME !== 0;
  }
  const player = ui.player(step, { label: "Write", pause: 50 });
  ui.button("One letter", addLetter);
  ui.button("Clear", () => {
    player.stop();
    ui.set({ text: "" });
  });
  if (content.model.kind !== "Pairs") ui.controls(["temperature"]);

  return (values) => {
    showText(values.text);
    const p = next(values);
    const choices = Math.exp(-p.reduce((sum, chance) => sum + (chance && chance * Math.log(chance)), 0));
    const doubt = choices < 1.5 ? "It has almost no doubt." : `It is as unsure as a choice among ${Math.round(choices)} letters.`;
    ui.say(`The model's first choice is ${showBars(p)}. ${doubt}`);
  };
});
