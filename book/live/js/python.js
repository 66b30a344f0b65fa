// The page's side of the worker: starts it when first needed, queues runs, and stops them.

export const AS_A_FILE =
  "Python cannot run in a page that was opened as a file. In the book's folder, type `python run.py`. " +
  "If you have only these pages, type `python -m http.server` in their top folder, and open the address that it prints.";

export class Python {
  #worker = null;
  #ready = false;
  #jobs = [];

  constructor({ worker, downloads }, base) {
    this.address = new URL(worker, base);
    this.downloads = downloads;
  }

  // Gives { status, message }. Meanwhile `hear(kind, value)` gets "waiting", "progress", "cell" and "print".
  run(request, hear) {
    if (location.protocol === "file:") return Promise.resolve({ status: "failed", message: AS_A_FILE });
    return new Promise((finish) => {
      this.#jobs.push({ request, hear, finish });
      if (this.#jobs.length > 1) hear("waiting");
      else if (this.#ready) this.#next();
      else {
        hear("progress", this.#worker ? 100 : 0);
        if (!this.#worker) this.#start();
      }
    });
  }

  // A worker in an endless loop hears no message, so it is ended, and a new one is started.
  stop() {
    const wasReady = this.#ready;
    this.#end({ status: "stopped", message: "Stopped." });
    if (wasReady) this.#start();
  }

  #start() {
    const worker = (this.#worker = new Worker(this.address, { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data.kind, data.value);
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.#hear("failed", event.message ?? "the worker did not load");
    };
    worker.postMessage({ downloads: this.downloads });
  }

  #hear(kind, value) {
    if (kind === "failed") {
      const message = this.#ready
        ? "Python broke down, perhaps for lack of memory. Your code is unchanged, and you can try again."
        : "Python could not be loaded. Check your connection and try again. If that fails, reload the page.";
      this.#end({ status: "failed", message: `${message}\n(${value.trim().split("\n").pop().slice(0, 200)})` });
    } else if (kind === "ready" || kind === "done") {
      this.#ready = true;
      if (kind === "done") this.#jobs.shift().finish(value);
      this.#next();
    } else this.#jobs[0]?.hear(kind, value);
  }

  #next() {
    if (!this.#jobs.length) return;
    const [{ request, hear }] = this.#jobs;
    hear("cell", request.cells.at(-1).id);
    this.#worker.postMessage({ request });
  }

  #end(result) {
    this.#worker?.terminate();
    [this.#worker, this.#ready] = [null, false];
    for (const { finish } of this.#jobs.splice(0)) finish(result);
  }
}
