"""Ask axe-core what on a page would hinder a reader who has a disability."""

from playwright.sync_api import Page

from book.contents import ROOT

SCRIPT = ROOT / "node_modules/axe-core/axe.min.js"
# Contrast is most of axe's work, and a chapter has thousands of words of code in a few looks.
# So axe judges three texts of each look: the same colour and font, on the same backgrounds.
# In a lab, text may lie over a drawing, and there it judges every one.
CHOOSE_TEXTS = r"""() => {
  const [behind, counts] = [new Map(), new Map()];
  for (const part of document.querySelectorAll("*")) {
    const { backgroundColor, backgroundImage, opacity, position, color, font } =
      getComputedStyle(part);
    const own = [backgroundColor, backgroundImage, opacity, position].join();
    const adds = own === "rgba(0, 0, 0, 0),none,1,static" ? "" : own;
    behind.set(part, behind.get(part.parentElement) + adds);
    const text = [...part.childNodes].map((node) => node.wholeText ?? "").join("");
    if (!text.trim()) continue;
    // Axe gives no verdict on one letter, on punctuation, or on what is hidden.
    const look = [behind.get(part), color, font, /\w\w/.test(text), part.checkVisibility()].join();
    counts.set(look, (counts.get(look) ?? 0) + 1);
    part.toggleAttribute("data-judged", counts.get(look) <= 3 || !!part.closest("[data-lab]"));
  }
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-judged]" }] });
}"""
# Preloading serves only the rules on sound and on screen rotation, and fails on file:// pages.
RUN = """async (options) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...options });
  document.querySelectorAll("[data-judged]").forEach((part) => delete part.dataset.judged);
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => [id, node.html, node.failureSummary]));
}"""


def serious_faults(page: Page, colours_only: bool = False) -> list[list[str]]:
    """Return the rule, the HTML and the reason of each serious fault."""
    if page.evaluate("!window.axe"):
        page.add_script_tag(path=SCRIPT)
    page.evaluate(CHOOSE_TEXTS)
    rules = {"runOnly": ["color-contrast", "link-in-text-block"]} if colours_only else {}
    return page.evaluate(RUN, rules)
