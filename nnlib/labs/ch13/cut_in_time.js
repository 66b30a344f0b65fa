import { format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { LOOKS, MODELS, readouts } from "./three_models.js";

export default lab((ui) => {
  const { years, actual, cuts } = ui.content;
  const plot = ui.plot({
    x: [1979.6, 1987.4],
    y: [3, 10.4],
    height: 290,
    xTicks: years.map((year) => [year, String(year)]),
    xLabel: "year",
    yLabel: "typical wage (dollars an hour)",
    alt: "The typical wage rises each year. After the cut, the forest's predictions flatten, and the line's go on rising.",
  });
  const show = readouts(ui, (model) => `R², ${model}`);
  ui.controls(["last_year"]);
  const slide = (x) => ui.set({ last_year: Math.round(x - 0.5) });
  plot.onDrag(slide);

  return ({ last_year }) => {
    const [tested, cut] = [cuts[last_year], last_year + 0.5];
    plot.rect(1979, 0, cut, 20, { colour: "data", opacity: 0.12 });
    plot.line([cut, cut], [0, 20], { width: 2 });
    plot.text(cut, 9.5, "train", { dx: -22, anchor: "end", colour: "muted" });
    plot.text(cut, 9.5, "test", { dx: 22, anchor: "start", colour: "muted" });
    for (const model of MODELS) {
      plot.line(years, tested[model].wages, LOOKS[model]);
      plot.dots(years, tested[model].wages, { ...LOOKS[model], radius: 3, label: model });
      show[model](format(tested[model].score));
    }
    plot.dots(years, actual, { colour: "ink", radius: 4, label: "actual" });
    plot.handle(cut, 9.6, slide, { along: "x" });

    const [line, network, forest] = MODELS.map((model) => format(tested[model].wages.at(-1)));
    ui.say(
      `The typical wage in 1987 was ${format(actual.at(-1))} dollars. Trained up to ${last_year}, ` +
        `the line says ${line}, the network ${network} and the forest ${forest}.`,
    );
  };
});
