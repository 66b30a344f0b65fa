import { colour } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

const GAP = 26; // between two grids, where the + and = stand
const cellSize = (width) => Math.min(48, (width - 2 * GAP - 4) / 9);
const size = (table) => [table.length, table[0].length];
const written = (shape) => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;

// The entry at a row and column, where a side of length 1 repeats as often as it is asked to.
const entry = (table, row, column) => table[row % table.length][column % table[0].length];

function whatStretches(name, table, [rows, columns]) {
  const [down, across] = [size(table)[0] < rows, size(table)[1] < columns];
  const ways = [down && "down", across && "across"].filter(Boolean).join(" and ");
  return ways ? `The ${name} array is copied ${ways}. ` : "";
}

export default lab((ui) => {
  const { shapes, tables } = ui.content;
  const drawing = ui.drawing({
    height: (width) => 3 * cellSize(width) + 36,
    alt: "Two arrays and their sum, drawn as grids of numbers.",
  });
  const showShape = ui.readout("shape of the result", "prediction");
  ui.controls(["first", "second"]);

  // Draws `table` in one of the three places, stretched to `rows` by `columns`.
  function grid(place, caption, table, [rows, columns], name) {
    const cell = cellSize(drawing.width);
    const middle = drawing.width / 2 + (place - 1) * (3 * cell + GAP);
    drawing.label(middle, 16, caption, { colour: name, bold: true, size: 14 });
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const own = row < table.length && column < table[0].length;
        const x = middle + (column - columns / 2) * cell;
        const y = 30 + (row + (3 - rows) / 2) * cell;
        drawing.shape("rect", {
          ...{ x: x + 1.5, y: y + 1.5, width: cell - 3, height: cell - 3, rx: 4 },
          fill: colour(name),
          "fill-opacity": own ? 0.16 : 0,
          stroke: colour(name),
          "stroke-dasharray": own ? undefined : "3 4",
        });
        const look = { colour: own ? "ink" : "muted", bold: own, size: cell > 36 ? 15 : 12 };
        drawing.label(x + cell / 2, y + cell / 2 + 4.5, String(entry(table, row, column)), look);
      }
    }
  }

  return ({ first, second }) => {
    const [a, b] = [tables[first].map((row) => row.map((value) => 10 * value)), tables[second]];
    const sides = [0, 1].map((axis) => [size(a)[axis], size(b)[axis]]);
    const clash = sides.findIndex(([m, n]) => m !== n && m > 1 && n > 1);
    const full = sides.map((pair) => Math.max(...pair));
    const cell = cellSize(drawing.width);
    const sign = (side, text, name) => {
      const x = (drawing.width + side * (3 * cell + GAP)) / 2;
      drawing.label(x, 36 + 1.5 * cell, text, { size: 20, colour: name });
    };
    grid(0, first, a, clash < 0 ? full : size(a), "unit-0");
    grid(1, second, b, clash < 0 ? full : size(b), "unit-1");
    sign(-1, "+", "ink");
    sign(1, "=", "ink");
    if (clash >= 0) {
      const look = { colour: "error", bold: true, size: 14 };
      drawing.label(drawing.width / 2 + 3 * cell + GAP, 34 + 1.5 * cell, "ValueError", look);
      showShape("none");
      const [m, n] = sides[clash];
      ui.say(`NumPy refuses: ${m} ${["rows", "columns"][clash]} meet ${n}, and only a 1 can stretch.`);
      return;
    }
    const sum = Array.from({ length: full[0] }, (_, row) =>
      Array.from({ length: full[1] }, (_, column) => entry(a, row, column) + entry(b, row, column)),
    );
    const shape = written(full.slice(2 - Math.max(shapes[first].length, shapes[second].length)));
    grid(2, shape, sum, full, "prediction");
    showShape(shape);
    const copies = whatStretches("first", a, full) + whatStretches("second", b, full);
    ui.say(`${copies || "Nothing needs copying. "}The result has shape ${shape}.`);
  };
});
