// What the labs of chapter 2 need in order to show each activation at a useful size.
export const VIEWS = {
  sigmoid: { heights: [-0.15, 1.15], limits: [0, 1] },
  tanh: { heights: [-1.3, 1.3], limits: [-1, 1] },
  relu: { heights: [-3, 10.5], limits: [] },
  leaky_relu: { heights: [-3, 10.5], limits: [] },
};

// The levels that a squashing activation creeps toward and never passes.
export function drawLimits(plot, activation) {
  for (const level of VIEWS[activation].limits) {
    plot.curve(() => level, { colour: "muted", width: 1, dash: true });
  }
}
