// What chapter 11's two overfitting labs share: the fitted curve, and its errors beside others'.
import { format } from "../kit/dom.js";

// The place of the slider's stop that is nearest to its value. Python may set one in between.
export function stopOf(ui, name) {
  return ui.spec.controls[name].stops.indexOf(ui.nearestStop(name, ui.values[name]));
}

// The errors are drawn against the stops of the slider `along`. Returns the function that paints.
export function fitAndErrors(ui, along, axis) {
  const { day, warmth, held, grid } = ui.content;
  const { stops } = ui.spec.controls[along];
  const fit = ui.plot({
    x: [0, 366],
    y: [-5, 38],
    height: 250,
    xLabel: "day of the year",
    yLabel: "daily maximum (°C)",
    title: "What the network predicts",
    alt: "The training days as dots, and the network's curve through them.",
  });
  const errors = ui.plot({
    x: [stops[0] / 1.2, stops.at(-1) * 1.3],
    y: [0, 70],
    height: 250,
    xLog: true,
    yLabel: "mean squared error (°C²)",
    title: "How wrong it is",
    alt: `The training and validation errors against ${axis.xLabel}.`,
    ...axis,
  });
  const showTraining = ui.readout("training error", "training");
  const showValidation = ui.readout("validation error", "validation");
  const slide = (x) => ui.set({ [along]: ui.nearestStop(along, x) });

  return (runs, rows) => {
    const chosen = stopOf(ui, along);
    const run = runs[chosen];
    if (ui.values.reveal) {
      fit.dots(day.slice(held), warmth.slice(held), { radius: 1.5, opacity: 0.35, label: "validation rows" });
    }
    fit.line(grid, run.curve, { colour: "prediction", width: 2.5, label: "prediction" });
    fit.dots(day.slice(0, rows), warmth.slice(0, rows), { colour: "ink", radius: rows > 50 ? 2 : 3.5, label: "training rows" });
    errors.segments([[stops[chosen], 0, stops[chosen], 70]], { colour: "prediction", width: 8, opacity: 0.15 });
    const sofar = runs.slice(0, chosen + 1); // what lies further on is the reader's to predict
    for (const name of ["training", "validation"]) {
      errors.line(stops.slice(0, chosen + 1), sofar.map((each) => each[name]), { colour: name, dash: name === "validation", label: name });
      errors.handle(stops[chosen], run[name], slide, { colour: name, along: "x" });
    }
    showTraining(format(run.training, 1));
    showValidation(format(run.validation, 1));
    const lowest = Math.min(...sofar.map((each) => each.validation));
    const best = stops[sofar.findIndex((each) => each.validation === lowest)];
    const sentence = `The error is ${format(run.training, 1)} on the training rows and ${format(run.validation, 1)} on the validation rows.`;
    return { run, sentence, best, lowest: format(lowest, 1) };
  };
}
