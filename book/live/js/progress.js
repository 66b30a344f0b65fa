// Her progress in the contents, and the button there that clears all her work.
import { element } from "../../../nnlib/labs/kit/dom.js";
import { button } from "./runner.js";
import { clearAll, hasWork, solvedCount } from "./work.js";

const ARE_YOU_SURE = "Delete all your code, answers and progress, in every chapter? This cannot be undone.";

// Returns the function that brings the marks up to date.
export function progress(chapters, root) {
  const contents = document.querySelector(".book-contents");
  const links = [...contents.querySelectorAll("a[href]")];
  const marks = chapters.map(({ page }) => {
    const mark = element("span", { class: "live-progress" });
    const { pathname } = new URL(`${page}.html`, root);
    links.find((link) => link.pathname === pathname && !link.hash)?.append(mark);
    return mark;
  });
  const clear = button("Clear all my work", () => {
    if (!confirm(ARE_YOU_SURE)) return;
    clearAll();
    location.reload();
  });
  contents.append(element("div", { class: "live-bar live-clear" }, clear));

  function update() {
    chapters.forEach((chapter, i) => {
      const [solved, all] = [solvedCount(chapter), chapter.tasks.length];
      marks[i].textContent = solved ? ` ${solved === all ? "✓ " : ""}${solved} of ${all} solved` : "";
    });
    clear.hidden = !hasWork();
  }
  update();
  for (const event of ["storage", "pageshow"]) addEventListener(event, update);
  return update;
}
