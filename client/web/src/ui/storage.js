// What the page remembers. Where storage is blocked or full, `history.state` is the fallback: it outlives a reload.

/** @type {Record<string, string>} */
const fallback = { ...history.state, entry: undefined };

/** Copy the fallback to the current history entry, which is empty after the address has changed. */
export function saveFallback() {
  try {
    // `entry` belongs to history.js.
    if (Object.values(fallback).some(Boolean)) history.replaceState({ ...fallback, entry: history.state?.entry }, "");
  } catch {
    // Safari limits how often the entry may change. The next change brings it up to date.
  }
}

/** @param {"localStorage" | "sessionStorage"} storage */
function storageIn(storage) {
  // Two servers under different paths of one host must not share storage, so they get different tokens.
  const prefix = `shorewalk ${new URL(".", location.href).pathname} `;
  return {
    /**
     * @template T
     * @param {string} name
     * @param {T} otherwise
     * @returns {T}
     */
    get(name, otherwise) {
      try {
        return JSON.parse(fallback[name] ?? window[storage].getItem(prefix + name)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /**
     * @param {string} name
     * @param {unknown} value
     */
    set(name, value) {
      const text = JSON.stringify(value);
      try {
        window[storage].setItem(prefix + name, text);
        if (!(name in fallback)) return;
      } catch {
        // Blocked or full: use the fallback.
      }
      fallback[name] = text;
      saveFallback();
    },
    /**
     * For what is too large for the fallback, and can be done without.
     * @param {string} name
     * @param {unknown} value
     */
    setIfPossible(name, value) {
      try {
        window[storage].setItem(prefix + name, JSON.stringify(value));
      } catch {
        // Blocked or full.
      }
    },
    names() {
      try {
        const stored = Object.keys(window[storage]).filter((key) => key.startsWith(prefix));
        return [...stored.map((key) => key.slice(prefix.length)), ...Object.keys(fallback)];
      } catch {
        return Object.keys(fallback);
      }
    },
    /** @param {string} name */
    remove(name) {
      if (name in fallback) fallback[name] = "null";
      saveFallback();
      try {
        window[storage].removeItem(prefix + name);
      } catch {
        // Blocked: there is only the fallback.
      }
    },
  };
}

export const device = storageIn("localStorage");
export const tab = storageIn("sessionStorage");
