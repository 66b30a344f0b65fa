// The light and dark themes, and what becomes of things that are too wide for the screen.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  const theme = localStorage.getItem("book-theme") ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  document.querySelector(".book-theme")?.setAttribute("aria-pressed", theme === "dark");
}

function switchTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  // Switching back to the system's theme forgets the choice, so the book follows the system again.
  if (dark === systemIsDark.matches) localStorage.removeItem("book-theme");
  else localStorage.setItem("book-theme", dark ? "dark" : "light");
  applyTheme();
}

// Arrow keys scroll only what has the focus, so a box that is too narrow becomes a tab stop.
function markScrollers() {
  for (const box of document.querySelectorAll("main :is(.highlight pre, .math, .book-scroll)")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

// A table that does not fit shows each row as a list, with the column's name before each entry.
function stackWideTables() {
  for (const box of document.querySelectorAll(".book-scroll:has(thead)")) {
    box.classList.remove("book-stacked");
    if (box.scrollWidth <= box.clientWidth + 1) continue;
    const names = box.querySelector("thead tr").cells;
    for (const cell of box.querySelectorAll("tbody tr > *")) {
      cell.dataset.column = names[cell.cellIndex].textContent.trim();
    }
    box.classList.add("book-stacked");
  }
}

function start() {
  applyTheme();
  const button = document.querySelector(".book-theme");
  button.hidden = false;
  button.addEventListener("click", switchTheme);

  const contents = document.querySelector(".book-contents");
  const here = contents.querySelector("a.current");
  here?.setAttribute("aria-current", "page");
  if (here) contents.scrollTop = here.offsetTop - contents.clientHeight / 3;
  contents.addEventListener("click", (event) => {
    if (event.target.closest("a")) contents.togglePopover(false);
  });

  stackWideTables();
  addEventListener("resize", stackWideTables);
  new ResizeObserver(markScrollers).observe(document.querySelector("main"));
}

applyTheme();
systemIsDark.addEventListener("change", applyTheme);
addEventListener("DOMContentLoaded", start);
