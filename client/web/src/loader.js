// This script is inlined in index.html, so it cannot fail to arrive. It requests everything that the first screen needs
// in parallel, and reloads the page with growing pauses if a file fails or hangs. Its imports are inlined too, so keep
// them small.
//
// index.html shows "this browser cannot run the page" until the last line here hides it. So the message stays whenever
// this script does not run, whatever the cause.

import { askForCookie, isStorageEmpty, openSocket } from "./net/addresses.js";
import { addStyles, fetchFile, fetchPage, fileUrl } from "./net/files.js";
import { preferredLanguage } from "./ui/languages.js";
import { tab } from "./ui/storage.js";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const OFFLINE_PAUSE_MS = 2000;
// A download that hangs never fails by itself. Each reload waits this much longer, in case the line is very slow.
const PATIENCE_MS = 15_000;
const MOST_RELOADS = 6;

const language = preferredLanguage();
const failures = tab.get("failed loads", 0);
const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
const statusLine = /** @type {Element} */ (loading.lastElementChild);
const cannotRun = /** @type {HTMLElement} */ (document.getElementById("cannot-run"));
// These styles are inline, as the style sheet may have failed to load. Safari before 14.1 has no `inset`.
loading.style.cssText =
  "position: fixed; top: 0; right: 0; bottom: 0; left: 0; padding: 24vh 1em 0; text-align: center;" +
  "font: 1.25rem system-ui, sans-serif; color: #17384a; background: #fbe7b9";

/**
 * This uses XMLHttpRequest, because the content security policy's Trusted Types rule would refuse `DOMParser`.
 * @returns {Promise<Document>}
 */
function loadPictures() {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", fileUrl("pictures.svg"));
    request.onloadend = () => (request.status === 200 && request.responseXML ? resolve(request.responseXML) : reject());
    request.send();
  });
}

function giveUp() {
  tab.set("failed loads", 0);
  statusLine.textContent = "";
  cannotRun.hidden = false;
  // A page that is installed on the home screen has no reload button.
  loading.onclick = () => location.reload();
}

/**
 * Only a reload makes a browser retry a failed script. The files that did arrive then come from its cache.
 * @param {number} mostReloads
 */
async function reloadWhenReachable(mostReloads) {
  const reachable = (await fetchPage()) !== null;
  if (!loading.isConnected) return;
  if (reachable) {
    if (failures >= mostReloads) return giveUp();
    tab.set("failed loads", failures + 1);
    return location.reload();
  }
  document.documentElement.lang = language;
  const icon = loading.querySelector("img");
  if (icon && !icon.naturalWidth) icon.replaceWith(icon.alt);
  statusLine.textContent = OFFLINE_TEXTS[language];
  setTimeout(reloadWhenReachable, OFFLINE_PAUSE_MS, mostReloads);
}

const script = import(fileUrl("main.js"));
const socket = openSocket();
const files = Promise.all([
  fetchFile(`texts/${language}.json`).then((answer) => answer.json()),
  loadPictures(),
  isStorageEmpty() ? askForCookie() : null,
  addStyles("styles.css"),
]);

const loaded = files.then(([texts, pictures, cookie]) => ({ language, texts, pictures, cookie }));
window.loader = { socket, loaded };
const hung = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS * (failures + 1)));
Promise.race([Promise.all([script, loaded]), hung]).then(
  () => {
    if (failures) tab.set("failed loads", 0);
    // main.js removes `loading` when it first draws, which is at once. If it is still there, main.js has crashed.
    setTimeout(() => loading.isConnected && giveUp());
  },
  (error) => {
    // The jitter keeps a whole class of tablets from coming back in the same instant.
    const pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures) * Math.random();
    // A script that does not parse is too new for this browser. One reload shows whether the server has another by now.
    setTimeout(reloadWhenReachable, pause, error instanceof SyntaxError ? 1 : MOST_RELOADS);
  },
);
cannotRun.hidden = true;
