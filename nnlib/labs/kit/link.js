// Gives each module's text an address that can be imported, and points imports at those addresses.
// `sources` maps names such as "kit/dom" to texts, each module after those that it imports.
export function link(sources) {
  const urls = {};
  for (const [name, text] of Object.entries(sources)) {
    const here = name.split("/")[0];
    const linked = text.replace(
      /from "(?:\.|\.\.\/(\w+))\/(\w+)\.js"/g,
      (_, folder, other) => `from "${urls[`${folder ?? here}/${other}`]}"`,
    );
    urls[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
  }
  return urls;
}
