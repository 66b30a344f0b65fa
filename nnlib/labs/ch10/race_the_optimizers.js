import { element, format, linspace, setText } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { OPTIMIZERS } from "../kit/network.js";

const LEVELS = [1, 4, 16, 64, 256];

// The valley's floor runs along b until it is turned. Points are [b, w].
function valley(steepness, degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  const turned = (along, across) => [cos * along - sin * across, sin * along + cos * across];
  const measure = ([b, w]) => [cos * b + sin * w, cos * w - sin * b];
  return {
    loss(point) {
      const [along, across] = measure(point);
      return along ** 2 + steepness * across ** 2;
    },
    gradient(point) {
      const [along, across] = measure(point);
      return turned(2 * along, 2 * steepness * across);
    },
    contour: (level) =>
      linspace(0, 2 * Math.PI, 61).map((angle) =>
        turned(Math.sqrt(level) * Math.cos(angle), Math.sqrt(level / steepness) * Math.sin(angle)),
      ),
  };
}

// Every point that the optimizer visits. A path ends early once it has flown far away.
function run(name, rate, ground, start, steps) {
  const optimizer = new OPTIMIZERS[name]();
  const point = [...start];
  const path = [[...point]];
  while (path.length <= steps && ground.loss(point) < 1e9) {
    optimizer.step(point, ground.gradient(point), rate);
    path.push([...point]);
  }
  return path;
}

const columns = (points) => [0, 1].map((k) => points.map((point) => point[k]));

export default lab((ui) => {
  const { runners, start, home } = ui.content;
  const most = ui.spec.controls.steps.high;
  const lanes = runners.map(([name, label]) => {
    const parent = ui.stage.appendChild(element("div", { class: "nn-lane" }));
    const plot = ui.plot({
      parent,
      title: label,
      x: [-5, 2.5],
      y: [-2, 2],
      height: 170,
      xLabel: "bias b",
      yLabel: "weight w",
      alt: `The path of ${label} down a valley of the loss.`,
    });
    ui.controls([name], { parent }).querySelector("input").ariaLabel = `${label}: learning rate`;
    return { name, label, plot, show: ui.readout(`${label} loss`, "error") };
  });
  ui.controls(["steps", "steepness", "turn"]);
  const player = ui.player(() => {
    ui.set({ steps: ui.values.steps + 1 });
    return ui.values.steps < most;
  });
  ui.button("Race from the start", () => {
    ui.set({ steps: 0 });
    player.start();
  });

  return (values) => {
    const ground = valley(values.steepness, values.turn);
    const results = lanes.map(({ name, label, plot, show }) => {
      const path = run(name, values[name], ground, start, most);
      const arrival = path.findLastIndex((point) => ground.loss(point) >= home) + 1;
      const diverges = path.length <= most;
      const walked = path.slice(0, values.steps + 1);
      for (const level of LEVELS) {
        plot.area(...columns(ground.contour(level)), { colour: "error", opacity: 0.07 });
      }
      plot.dots([0], [0], { colour: "ink", marker: "square", radius: 6, hollow: true });
      plot.line(...columns(walked), { colour: "prediction", width: 1.5 });
      plot.dots(...columns(walked.slice(-1)), { colour: "prediction", radius: 4 });

      let result = arrival <= most ? `needs ${arrival} steps` : `needs over ${most} steps`;
      if (arrival === 1) result = "needs 1 step";
      if (diverges) result = "diverges";
      setText(plot.caption, `${label} ${result}`);
      show(format(ground.loss(walked.at(-1)), 3));
      return `${label} ${result}.`;
    });
    ui.say(results.join(" "));
  };
});
