import { clamp, colour, format, mean } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

const FOLDS = [0, 1, 2, 3, 4];
const CLASSES = [
  { colour: "class-0", marker: "circle", label: "well" },
  { colour: "class-1", marker: "triangle", label: "ill" },
];
const height = (width) => clamp(0.92 * width, 280, 340);
const letter = (person) => String.fromCharCode(65 + person);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const countRight = (rows) => rows.filter((row) => row.right).length;

// Every row with its fold, and the row that the model copies while that fold is held out.
function crossValidate({ readings, by_row, by_person, coins }, { rows, together, toss }) {
  const table = readings.flatMap((own, person) =>
    own.slice(0, rows).map(([x, y], k) => {
      const fold = together ? by_person[person] : by_row[rows - 1][person * rows + k];
      return { x, y, person, fold, ill: coins[toss % coins.length][person] };
    }),
  );
  return table.map((row) => {
    const training = table.filter(({ fold }) => fold !== row.fold);
    const nearest = training.reduce((a, b) => (distance(row, b) < distance(row, a) ? b : a));
    return { ...row, nearest, right: nearest.ill === row.ill };
  });
}

// One strip of tiles for each fold. A training tile is faint unless its person is being tested.
function drawFolds(drawing, table, heldOut) {
  const { width } = drawing;
  const strip = drawing.height / FOLDS.length;
  const size = Math.min((strip - 12) / 2, (width - 112) / 10);
  const tested = new Set(table.filter(({ fold }) => fold === heldOut).map(({ person }) => person));
  for (const k of FOLDS) {
    const own = table.filter(({ fold }) => fold === k);
    const [held, middle, across] = [k === heldOut, (k + 0.5) * strip, own.length / 2];
    const box = { x: 1, y: k * strip + 2, width: width - 2, height: strip - 4, rx: 8 };
    const edge = { stroke: colour(held ? "ink" : "grid"), "stroke-width": held ? 2 : 1 };
    drawing.shape("rect", { ...box, ...edge, fill: held ? colour("raised") : "none" });
    const words = { colour: held ? "ink" : "muted", bold: held };
    drawing.label(8, middle - 2, `fold ${k}`, { ...words, anchor: "start" });
    drawing.label(8, middle + 12, held ? "held out" : "training", { ...words, anchor: "start", size: 10.5 });
    drawing.label(width - 8, middle - 2, `${countRight(own)}/${own.length}`, { ...words, anchor: "end" });
    drawing.label(width - 8, middle + 12, "right", { ...words, anchor: "end", size: 10.5 });
    own.forEach(({ person, ill }, i) => {
      const x = width / 2 + 6 + ((i % across) - across / 2) * size;
      const y = middle + (Math.floor(i / across) - 1) * size;
      const [lit, fill] = [tested.has(person), colour(CLASSES[ill].colour)];
      const tile = { x: x + 1, y: y + 1, width: size - 2, height: size - 2, rx: 4 };
      drawing.shape("rect", { ...tile, fill, "fill-opacity": lit ? 0.4 : 0.1, stroke: lit ? fill : undefined });
      drawing.label(x + size / 2, y + size / 2 + 4, letter(person), { colour: lit ? "ink" : "muted", bold: lit });
    });
  }
}

function drawReadings(plot, table, held) {
  const dots = (rows, options) => plot.dots(rows.map(({ x }) => x), rows.map(({ y }) => y), options);
  CLASSES.forEach((look, k) => dots(table.filter(({ ill }) => ill === k), { ...look, radius: 3 }));
  for (const right of [true, false]) {
    const rows = held.filter((row) => row.right === right);
    const look = right ? { colour: "ink", width: 1.2 } : { colour: "error", width: 2.5 };
    plot.segments(rows.map(({ x, y, nearest }) => [x, y, nearest.x, nearest.y]), {
      ...look,
      label: right ? "copied right" : "copied wrong",
    });
    dots(rows, { ...look, radius: 5.5, hollow: true });
  }
  for (const person of new Set(table.map((row) => row.person))) {
    const own = table.filter((row) => row.person === person);
    const [left, middle] = [Math.min(...own.map(({ x }) => x)), mean(own.map(({ y }) => y))];
    plot.text(left, middle, letter(person), { colour: "muted", size: 11, dx: -12, dy: 4 });
  }
}

export default lab((ui) => {
  const folds = ui.drawing({
    title: "The rows, dealt into five folds",
    height,
    alt: "Five strips of lettered tiles, each with its score. The fold that is held out has a heavy frame.",
  });
  const plot = ui.plot({
    title: "What each ringed, held-out row copies",
    height,
    x: [-0.4, 10],
    y: [0, 10],
    xLabel: "first reading",
    yLabel: "second reading",
    alt: "Each person's rows form a tight cluster. A stroke joins each held-out row to the row that it copies.",
  });
  const showKnown = ui.readout("held out, but already met");
  const showAccuracy = ui.readout("accuracy over all five folds", "prediction");
  ui.readout("a coin's", "baseline")("0.50");
  ui.controls(["together"]);
  ui.controls(["fold", "rows"]);
  ui.button("Toss the coins again", () => ui.set({ toss: ui.values.toss + 1 }));

  return (values) => {
    const table = crossValidate(ui.content, values);
    const held = table.filter(({ fold }) => fold === values.fold);
    drawFolds(folds, table, values.fold);
    drawReadings(plot, table, held);

    const inTraining = new Set(table.filter((row) => !held.includes(row)).map(({ person }) => person));
    const known = held.filter(({ person }) => inTraining.has(person)).length;
    const accuracy = format(countRight(table) / table.length);
    showKnown(`${known} of ${held.length}`);
    showAccuracy(accuracy);
    const why = known
      ? `In fold ${values.fold}, ${known} of the ${held.length} rows belong to someone the model has already met.`
      : `Everyone in fold ${values.fold} is a stranger, so the model can only copy somebody else's coin.`;
    ui.say(`${why} It gets ${countRight(held)} right, and its accuracy over all five folds is ${accuracy}.`);
  };
});
