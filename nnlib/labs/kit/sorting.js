// What the labs about two classes share.

// The line on which first * x + second * y + bias is zero. With both weights zero there is none.
export function zeroLine(plot, [first, second], bias, options) {
  const { x, y } = plot.axes;
  if (Math.abs(second) > Math.abs(first)) plot.line(x, x.map((at) => -(first * at + bias) / second), options);
  else if (first) plot.line(y.map((at) => -(second * at + bias) / first), y, options);
}

// A ring round each of these rows [x, y].
export function ring(plot, rows, options) {
  const look = { colour: "ink", radius: 5.5, hollow: true, width: 1, ...options };
  plot.dots(rows.map((row) => row[0]), rows.map((row) => row[1]), look);
}

// For each row, whether its class is other than the one that its logit gives.
export const wrongCalls = (logits, labels) => labels.map((label, i) => Number(logits[i] >= 0) !== label);

export const accuracy = (wrong) => wrong.filter((isWrong) => !isWrong).length / wrong.length;

// Lines that rule the square from `low` to `high` into cells, each as many short steps so that it can bend.
export function graphPaper(low, high, cells, steps) {
  const at = (share) => low + (high - low) * share;
  return Array.from({ length: cells + 1 }, (_, k) => {
    const line = Array.from({ length: steps + 1 }, (_, i) => [at(k / cells), at(i / steps)]);
    return [line, line.map(([x, y]) => [y, x])];
  }).flat();
}

export function trace(plot, rows, options) {
  plot.line(rows.map((row) => row[0]), rows.map((row) => row[1]), options);
}
