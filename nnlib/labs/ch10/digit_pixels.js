// Turns pen strokes into 64 pixels like those of the digits data. There, each digit stands upright
// and fills the height of a grid of 32 by 32 dots, and a pixel counts the inked dots in a block of 4 by 4.
import { clamp } from "../kit/dom.js";

const GRID = 32;
const [HEIGHT, WIDTH] = [27, 16]; // the room for the middle of the pen's line, in dots
const INK = 312; // the data's digits all have about this many inked dots, so a 1 is drawn thick

function range(points, axis) {
  const values = points.map((point) => point[axis]);
  return [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
}

// In the data, the ink of a digit's top row starts straight above that of its bottom row.
function upright(strokes) {
  const points = strokes.flat();
  const [top, bottom] = range(points, 1);
  const leftAt = (edge) => range(points.filter(([, y]) => Math.abs(y - edge) <= (bottom - top) / 20), 0)[0];
  const lean = clamp((leftAt(top) - leftAt(bottom)) / (bottom - top || 1), -1, 1);
  return strokes.map((stroke) => stroke.map(([x, y]) => [x + lean * y, y]));
}

// Centred and scaled. A wide digit is squeezed, but a narrow one is never stretched.
function fitted(strokes) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => range(strokes.flat(), axis));
  const down = HEIGHT / Math.max(bottom - top, (right - left) / 4, 1e-9);
  const across = Math.min(down, WIDTH / (right - left));
  const place = ([x, y]) => [
    GRID / 2 + across * (x - (left + right) / 2),
    GRID / 2 + down * (y - (top + bottom) / 2),
  ];
  return strokes.map((stroke) => stroke.map(place));
}

// For each dot of the grid, the squared distance to the nearest stroke.
function distances(strokes) {
  const nearest = new Float64Array(GRID * GRID).fill(Infinity);
  for (const stroke of strokes) {
    stroke.forEach(([x, y], i) => {
      const [toX, toY] = stroke[i + 1] ?? [x, y];
      const [dx, dy] = [toX - x, toY - y];
      const length = dx * dx + dy * dy || 1;
      for (let dot = 0; dot < nearest.length; dot++) {
        const u = (dot % GRID) + 0.5 - x;
        const v = Math.floor(dot / GRID) + 0.5 - y;
        const along = clamp((u * dx + v * dy) / length, 0, 1);
        nearest[dot] = Math.min(nearest[dot], (u - along * dx) ** 2 + (v - along * dy) ** 2);
      }
    });
  }
  return nearest;
}

// 64 counts from 0 to 16, row by row. A stroke is a list of points [x, y], with y counted down.
export function pixels(strokes) {
  const counts = new Array(64).fill(0);
  if (strokes.flat().length === 0) return counts;
  const nearest = distances(fitted(upright(strokes)));
  const reach = nearest.slice().sort()[INK - 1] + 1e-9;
  nearest.forEach((distance, dot) => {
    if (distance <= reach) counts[8 * Math.floor(dot / (4 * GRID)) + Math.floor((dot % GRID) / 4)] += 1;
  });
  return counts;
}
