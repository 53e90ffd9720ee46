// The address bar: a room's code comes after the `#`, which a browser never sends to a server.

import { tab } from "../ui/storage.js";

// Other keyboards have look-alike letters, and digits and dashes of their own. The server converts the letters and digits.
const CHARACTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{Nd}]`;
const SEPARATOR = String.raw`[\s\p{Pd}\p{Cf}_ー−ㅡ一ـ]`;
// Whatever follows a whole code is the rest of someone's sentence, or of a mail program's "safe link".
const WHOLE_CODE = new RegExp(`^(?:${SEPARATOR}*${CHARACTER}){12}(?!${CHARACTER})`, "u");
// A forwarded mail's link can be wrapped, and so escaped, more than once.
const MOST_ESCAPINGS = 3;
const LONGEST = 100;
const JUST_WATCHING = "&watch";

/**
 * Unlike `decodeURIComponent`, this lets a stray `%` pass.
 * @param {string} text
 */
const unescaped = (text) => new URLSearchParams(`text=${text.replace(/[&+]/g, encodeURIComponent)}`).get("text") ?? "";

/**
 * The code in a link, or in what someone typed. The server checks it.
 * @param {string} text
 */
export function codeIn(text) {
  let plain = text;
  for (let times = 0; times < MOST_ESCAPINGS; times++) plain = unescaped(plain);
  const [start, ...fragments] = plain.normalize("NFKC").split("#");
  const candidates = fragments.length ? fragments.reverse() : [start];
  const code = candidates.map((candidate) => WHOLE_CODE.exec(candidate)?.[0]).find(Boolean);
  if (!code) return candidates[0].trim().slice(0, LONGEST);
  return code.replace(new RegExp(SEPARATOR, "gu"), "").replace(/(.{4})(.{4})/u, "$1-$2-");
}

export const codeInAddress = () => codeIn(location.hash);

/** Whether a play link was opened only to watch. That is in the address, so a reload takes no seat and Back undoes it. */
export const isJustWatching = () => location.hash.endsWith(JUST_WATCHING);

export const justWatch = () => (location.hash = codeInAddress() + JUST_WATCHING);

/**
 * Open a link that someone has brought. It may be for another person on this device.
 * @param {string} linkOrCode
 */
export function openLink(linkOrCode) {
  const code = codeIn(linkOrCode);
  if (code === codeInAddress() && !isJustWatching()) dispatchEvent(new Event("hashchange"));
  else location.hash = code;
}

/**
 * Open a link as the current person, without asking who is playing.
 * @param {string} linkOrCode Without one, go to the home screen.
 */
export function navigate(linkOrCode = "") {
  skipWhoFor(linkOrCode);
  openLink(linkOrCode);
}

/**
 * Do not ask who is playing when this link opens next. This is stored, since switching people reloads the page.
 * @param {string} link
 */
export const skipWhoFor = (link) => tab.set("meant", codeIn(link));

/** Whether `skipWhoFor` was called for this address. Asking clears the mark. */
export function takeIsMeant() {
  const meant = tab.get("meant", "");
  tab.remove("meant");
  return meant === codeInAddress();
}
