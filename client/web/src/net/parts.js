// Files that are fetched after the start: another language, and the parts of the page that `import()` names.

import { fetchFile, fetchPage, fileUrl } from "./files.js";

const PAUSES_MS = [300, 1000, 2000];

/** @param {string} name */
export async function fetchPatiently(name) {
  for (const pause of PAUSES_MS) {
    try {
      return await fetchFile(name);
    } catch {
      // After an upgrade this version's files are gone, and only the new page can do what was asked.
      if (pause !== PAUSES_MS[0] && (await fetchPage()) === "other") location.reload();
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return fetchFile(name);
}

/**
 * The bundle calls this wherever the source has `import()`. A browser never tries a failed import again, so the files
 * are brought into its cache first.
 * @param {string[]} names The part's file, and those that it imports.
 */
window.importPart = async (...names) => {
  await Promise.all(names.map(fetchPatiently));
  return import(fileUrl(names[0]));
};
