import { format, percent } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { softmax } from "../kit/network.js";

export default lab((ui) => {
  const { classes } = ui.content;
  const sliders = classes.map((name) => name.toLowerCase());
  const axes = { x: [-0.6, 2.6], xLabel: "class", xTicks: classes.map((name, k) => [k, name]) };
  const sums = ui.plot({
    ...axes,
    y: [-8.8, 8.8],
    title: "In: any three numbers",
    yLabel: "weighted sum z",
    alt: "A bar for each class's weighted sum. A bar may point up or down.",
  });
  const shares = ui.plot({
    ...axes,
    y: [0, 112],
    title: "Out: three probabilities",
    yLabel: "probability p (%)",
    alt: "A bar for each class's probability. Together they make 100%.",
  });
  const showPowers = ui.readout("exp(z) of each");
  const showTotal = ui.readout("their total");
  ui.controls([...sliders, "shift"]);

  function bars(plot, heights, written) {
    heights.forEach((height, k) => {
      plot.rect(k - 0.3, 0, k + 0.3, height, { colour: `class-${k}`, opacity: 0.85 });
      plot.text(k, height, written(height), { bold: true, dy: height < 0 ? 14 : -5 });
    });
  }

  return (values) => {
    const zs = sliders.map((name) => values[name] + values.shift);
    const percents = Array.from(softmax(zs), (p) => 100 * p);
    bars(sums, zs, (z) => format(z, 1));
    bars(shares, percents, (value) => percent(value / 100));
    const powers = zs.map(Math.exp);
    const short = (value) => format(value, value < 0.1 ? 5 : 2);
    showPowers(powers.map(short).join(", "));
    showTotal(short(powers.reduce((sum, power) => sum + power)));
    const listed = classes.map((name, k) => `${name} ${percent(percents[k] / 100)}`).join(", ");
    const shifted = values.shift ? ` Adding ${format(values.shift, 1)} to all three changed none of them.` : "";
    ui.say(`The probabilities are ${listed}.${shifted}`);
  };
});
