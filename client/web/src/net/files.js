// Fetches the page's own files. Their folder is named by the hash of them all, so two versions never mix.

const PAGE_WITHIN_MS = 10_000;

const folder = () =>
  document
    .querySelector("link[rel=shorewalk-files]")
    ?.getAttribute("href")
    ?.replace(/[^/]*$/, "");

/** @param {string} name */
export const fileUrl = (name) => new URL(folder() + name, location.href).href;

/** @param {string} name */
export async function fetchFile(name) {
  const answer = await fetch(fileUrl(name));
  if (!answer.ok) throw new Error(`${name} got HTTP ${answer.status}.`);
  // Read the body now, so that a download which breaks off makes this call fail.
  return new Response(await answer.arrayBuffer());
}

/** @param {string} name */
export function addStyles(name) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: fileUrl(name) });
  return new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
}

/**
 * Ask the server for the page, which also renews the browser's copy.
 * @returns {Promise<"same" | "other" | null>} Which version a reload would bring. It is null if a reload would fail.
 */
export async function fetchPage() {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), PAGE_WITHIN_MS);
  try {
    const answer = await fetch(location.href, { cache: "no-cache", redirect: "manual", signal: stop.signal });
    // The page has moved, or a proxy wants a log-in first.
    if (answer.type === "opaqueredirect") return "other";
    if (!answer.ok) return null;
    return (await answer.text()).includes(`${folder()}`) ? "same" : "other";
  } catch {
    return null;
  }
}
