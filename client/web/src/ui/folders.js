// The texts and styles of a folder that is fetched only when it is needed.

import { addStyles } from "../net/files.js";
import { fetchPatiently } from "../net/parts.js";
import { addTexts } from "./texts.js";

/** @type {Set<string>} */
const loaded = new Set();

/** @param {string} folder */
export async function loadFolder(folder) {
  if (loaded.has(folder)) return;
  const styles = `${folder}/styles.css`;
  // A <link> does not try again. After this fetch it finds its file in the cache.
  await Promise.all([addTexts(folder), fetchPatiently(styles)]);
  await addStyles(styles);
  loaded.add(folder);
}
