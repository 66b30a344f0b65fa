// The models of nnlib/language.py going forward, and what the labs show them with.
import { element, percent } from "../kit/dom.js";
import { product } from "../kit/matrices.js";
import { relu, softmax } from "../kit/network.js";

const SHOWN = 8;

const times = (row, W) => product([row], W)[0];
const plus = (row, other) => row.map((value, k) => value + other[k]);
export const layer = (row, W, b) => plus(times(row, W), b);

// Capitals count as small letters, and whatever else the alphabet lacks counts as a space.
export function encode(text, { alphabet, first }) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("’", "'");
  return [..." ".repeat(first), ...plain].map((letter) => Math.max(0, alphabet.indexOf(letter)));
}

function inputs({ embeddings, W1 }, numbers, place) {
  const size = W1.length / embeddings[0].length;
  return numbers.slice(place - size, place).flatMap((number) => embeddings[number]);
}

// The share that the next place gives to each of the last letters, the last one last.
export function attention(head, numbers, { first, passage }) {
  const query = times(inputs(head.window, numbers, numbers.length), head.W_query);
  const count = Math.min(passage, numbers.length - first + 1);
  const scores = Array.from({ length: count }, (_, k) => {
    const key = times(inputs(head.window, numbers, numbers.length - count + k), head.W_key);
    return key.reduce((sum, value, j) => sum + value * query[j], 0) / Math.sqrt(query.length);
  });
  return [...softmax(scores)];
}

const MODELS = {
  Pairs: ({ table }, numbers) => table[numbers.at(-1)],
  Embedded: ({ embeddings, W, b }, numbers) => layer(embeddings[numbers.at(-1)], W, b),
  Window: (model, numbers) => layer(layer(inputs(model, numbers, numbers.length), model.W1, model.b1).map(relu), model.W2, model.b2),
  Head(model, numbers, content) {
    const shares = attention(model, numbers, content);
    const values = numbers.slice(-shares.length).map((number) => model.values[number]);
    return plus(MODELS.Window(model.window, numbers), times(shares, values));
  },
};

export function chances(model, numbers, content, temperature = 1) {
  return [...softmax(MODELS[model.kind](model, numbers, content).map((logit) => logit / temperature))];
}

export const visible = (letter) => (letter === " " ? "␣" : letter);
export const named = (letter) => ({ " ": "a space", ",": "a comma", ".": "a full stop", "'": "an apostrophe" })[letter] ?? `“${letter}”`;

// Bars for the likeliest letters. Returns the function that paints them and names the first.
export function likeliest(ui, options = {}) {
  const { alphabet } = ui.content;
  const axes = { x: [-0.6, SHOWN - 0.4], y: [0, 1], yTicks: [0, 0.5, 1], xLabel: "next letter", yLabel: "probability" };
  const plot = ui.plot({ ...axes, height: 160, alt: "Bars for the eight likeliest next letters.", ...options });
  return (p) => {
    const best = [...p.keys()].sort((a, b) => p[b] - p[a]).slice(0, SHOWN);
    plot.axes.xTicks = best.map((number, k) => [k, visible(alphabet[number])]);
    best.forEach((number, k) => plot.rect(k - 0.38, 0, k + 0.38, p[number], { colour: "prediction", opacity: 0.8 }));
    return `${named(alphabet[best[0]])}, at ${percent(p[best[0]], 0)}`;
  };
}

// A box that holds the lab's `text`. Returns the function that shows a text in it.
export function textBox(ui, rows) {
  const typed = { rows, spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
  const box = element("textarea", { ...typed, oninput: () => ui.set({ text: box.value }) });
  ui.stage.append(element("label", { class: "nn-choice nn-text" }, element("span", {}, "the text so far"), box));
  return (text) => {
    if (box.value === text) return;
    box.value = text;
    box.scrollTop = box.scrollHeight;
  };
}
