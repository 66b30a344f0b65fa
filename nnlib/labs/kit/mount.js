// Starts the labs on a published page, where a plain object stands in for the Python widget.

function standIn(state) {
  const events = new EventTarget();
  return {
    get: (name) => state[name],
    set(name, value) {
      if (JSON.stringify(state[name]) === JSON.stringify(value)) return;
      state[name] = value;
      events.dispatchEvent(new Event(`change:${name}`));
    },
    on: (event, listener) => events.addEventListener(event, listener),
    off: (event, listener) => events.removeEventListener(event, listener),
    save_changes() {},
  };
}

// `urls` gives the address of each lab's module, by the name in its data-module.
export function mountAll(urls) {
  document.querySelectorAll(".nn-mount").forEach(async (el) => {
    const { default: widget } = await import(urls[el.dataset.module]);
    el.model = standIn(JSON.parse(el.dataset.state));
    el.replaceChildren();
    widget.render({ model: el.model, el });
  });
}
