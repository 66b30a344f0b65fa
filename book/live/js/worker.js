// The worker: it downloads Python once, then runs one request after another.

const CACHE = "nnlib-python";
const say = (kind, value) => postMessage({ kind, value });
let run;

// A page that is not secure has no cache, and a private window may refuse one.
const openCache = async () => globalThis.caches?.open(CACHE).catch(() => undefined);

async function download({ address, size }, cache, count) {
  const kept = await cache?.match(address);
  if (kept) return kept.blob().finally(() => count(size));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: error ${response.status}`);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    count(read.value.length);
  }
  const blob = new Blob(chunks);
  // A network's login page may come in place of the file, and must not be kept.
  if (blob.size !== size) throw new Error(`${address} is not the file that this page expects`);
  await cache?.put(address, new Response(blob)).catch(() => undefined); // a full disk only costs time
  return blob;
}

async function downloadAll(downloads) {
  const cache = await openCache();
  const total = downloads.reduce((sum, { size }) => sum + size, 0);
  let [done, percent] = [0, -1];
  function count(bytes) {
    done += bytes;
    const now = Math.min(100, Math.floor((100 * done) / total));
    if (now > percent) say("progress", (percent = now));
  }
  const blobs = await Promise.all(downloads.map((file) => download(file, cache, count)));
  const current = downloads.map(({ address }) => new URL(address, location).href);
  for (const { url } of (await cache?.keys()) ?? []) {
    if (url.startsWith(new URL(".", location)) && !current.includes(url)) cache.delete(url);
  }
  return Object.fromEntries(downloads.map(({ name }, i) => [name, blobs[i]]));
}

async function start(downloads) {
  const files = await downloadAll(downloads);
  // Pyodide asks for its files by name. From here on, they come from what was just downloaded.
  const typed = (name, type) => new Blob([files[name]], { type });
  globalThis.fetch = async (url) => new Response(typed(String(url).split("/").pop(), "application/wasm"));
  const module = (name) => import(URL.createObjectURL(typed(name, "text/javascript")));
  const { loadPyodide } = await module("pyodide.mjs");
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule: (await module("pyodide.asm.mjs")).default,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["numpy.zip", "book.zip"]) {
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
  }
  run = pyodide.runPython("import nnlib.exercises; from book.live.worker.session import run; run");
}

onmessage = async ({ data: { downloads, request } }) => {
  try {
    if (downloads) say("ready", await start(downloads));
    else say("done", JSON.parse(run(JSON.stringify(request), say)));
  } catch (error) {
    say("failed", String(error?.message ?? error));
  }
};
