import { colour, percent } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { attention, chances, encode, likeliest, named, textBox, visible } from "./letters.js";

const [WIDE, HIGH] = [18, 28]; // the room for one letter

export default lab((ui) => {
  const { content } = ui;
  const { alphabet, first, passage, model } = content;
  const showText = textBox(ui, 2);
  const columns = (width) => Math.floor((width - 2) / WIDE);
  const cells = () => Math.min(passage, encode(ui.values.text, content).length - first + 1) + 1;
  const strip = ui.drawing({
    wide: true,
    height: (width) => HIGH * Math.ceil(cells() / columns(width)) + 2,
    alt: "The text, with each letter shaded by the share of attention that it gets.",
  });
  const showAlone = likeliest(ui, { title: "The window alone", height: 130 });
  const showBoth = likeliest(ui, { title: "With the head", height: 130 });
  ui.button("Delete a letter", () => ui.set({ text: [...ui.values.text].slice(0, -1).join("") }));

  return ({ text }) => {
    showText(text);
    const numbers = encode(text, content);
    const shares = attention(model, numbers, content);
    const letters = numbers.slice(-shares.length).map((number) => alphabet[number]);
    [...letters, "?"].forEach((letter, k) => {
      const [x, y] = [1 + (k % columns(strip.width)) * WIDE, 1 + Math.floor(k / columns(strip.width)) * HIGH];
      const look = { fill: colour("gradient"), "fill-opacity": 0.6 * (shares[k] ?? 0), stroke: colour(letter === "?" ? "prediction" : "grid") };
      strip.shape("rect", { x, y, width: WIDE, height: HIGH - 4, ...look });
      strip.label(x + WIDE / 2, y + 17, visible(letter), { size: 15, bold: letter === "?", colour: letter === " " ? "muted" : "ink" });
    });
    const best = shares.indexOf(Math.max(...shares));
    const looks = `The most attention, ${percent(shares[best], 0)}, goes to ${named(letters[best])}, ${shares.length - best} back from the question mark.`;
    const [alone, both] = [showAlone(chances(model.window, numbers, content)), showBoth(chances(model, numbers, content))];
    ui.say(`${looks} The window alone expects ${alone}. With the head it expects ${both}.`);
  };
});
