// The browser's Back button. It closes what lies over a screen, such as a dialog, before it leaves the screen.
//
// A visit is one stay at one address. It has a history entry of its own, and one more for each layer that has been open
// at once. Closing a layer by its button keeps its entry, which is later reused or skipped. Going back by script
// instead would be asynchronous, and would race with whatever that button does next.

import { redraw } from "./dom.js";
import { saveFallback } from "./storage.js";

/** @typedef {{visit: number, depth: number}} Entry */

/** @type {(() => void)[]} How to close each layer, the lowest first. */
const layers = [];
/** @type {Entry} */
let current = { visit: 0, depth: 0 };
let hash = "";

/** @returns {Entry | undefined} */
const storedEntry = () => history.state?.entry;

/**
 * @param {"pushState" | "replaceState"} how
 * @param {Entry} entry
 */
function write(how, entry) {
  try {
    history[how]({ ...history.state, entry }, "", location.pathname + location.search + hash);
    current = entry;
  } catch {
    // Safari limits how often the history may change. Back then closes more than one layer.
  }
  saveFallback();
}

/**
 * Call `show` now, and whenever the address is another screen's.
 * @param {(returning: boolean) => void} show `returning` is true after Back, Forward or a reload, and false for a link.
 */
export function followAddress(show) {
  function beginVisit(returning = Boolean(storedEntry())) {
    hash = location.hash;
    current = storedEntry() ?? { visit: Math.random(), depth: 0 };
    write("replaceState", current);
    show(returning);
  }

  addEventListener("popstate", () => {
    const [entry, before] = [storedEntry(), current];
    // A new entry is followed by `hashchange`.
    if (!entry) return;
    if (entry.visit !== before.visit) return beginVisit();
    // The address may have been replaced since this entry was made.
    write("replaceState", entry);
    if (entry.depth > before.depth) history.forward();
    else if (!layers.length) history.back();
    else for (const close of layers.slice(Math.min(entry.depth, layers.length - 1)).reverse()) close();
    redraw();
  });
  addEventListener("hashchange", (event) => {
    // `openLink` dispatches this event itself, to open the same address again.
    if (!event.isTrusted || storedEntry()?.visit !== current.visit) beginVisit(false);
  });
  beginVisit();
}

/** @param {string} next The new text after the `#`. The screen does not change. */
export function replaceAddress(next) {
  hash = `#${next}`;
  write("replaceState", current);
}

/**
 * @param {() => void} close What Back does while this layer is on top. It must call the function that is returned.
 * @returns {() => void} Says that the layer has been closed.
 */
export function addLayer(close) {
  const layer = () => close();
  layers.push(layer);
  // The address may name another screen already, whose `hashchange` has yet to come.
  if (current.depth < layers.length && location.hash === hash)
    write("pushState", { ...current, depth: current.depth + 1 });
  return () => void (layers.includes(layer) && layers.splice(layers.indexOf(layer), 1));
}
