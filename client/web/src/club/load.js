// A club's texts and styles, which only those who meet a club fetch.

import { addStyles } from "../net/files.js";
import { fetchPatiently } from "../net/parts.js";
import { addTexts } from "../ui/texts.js";

const STYLES = "club/styles.css";
let loaded = false;

export async function loadClubFiles() {
  if (loaded) return;
  // A <link> does not try again. After this fetch it finds its file in the cache.
  await Promise.all([addTexts("club"), fetchPatiently(STYLES)]);
  await addStyles(STYLES);
  loaded = true;
}
