// How the line, the network and the forest look in every figure: as in the report of a study.
export const LOOKS = {
  line: { colour: "baseline", marker: "square", dash: true },
  network: { colour: "prediction", marker: "circle" },
  forest: { colour: "unit-0", marker: "triangle" },
};

export const MODELS = Object.keys(LOOKS);

// One readout for each model. Returns the functions that set them, by name.
export const readouts = (ui, label) =>
  Object.fromEntries(MODELS.map((model) => [model, ui.readout(label(model), LOOKS[model].colour)]));
