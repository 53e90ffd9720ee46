// Prompts, read aloud for those who cannot read. Only a voice on the device is used: any other sends names to its maker.

import { redraw } from "./dom.js";
import { isMuted } from "./sounds.js";
import { device } from "./storage.js";
import { language } from "./texts.js";

/** @type {Map<string, string>} What each place on the screen last said. */
const said = new Map();
/** @type {string[]} */
let queued = [];

/** A voice of this device's own for the page's language, in the reader's accent if there is one. */
export function localVoice() {
  if (!window.speechSynthesis) return undefined;
  // Some browsers list their voices only a moment after they are first asked.
  speechSynthesis.onvoiceschanged = redraw;
  const tagOf = (/** @type {SpeechSynthesisVoice} */ { lang }) => lang.replace("_", "-").replace(/^nb/, "no");
  const voices = speechSynthesis
    .getVoices()
    .filter((each) => each.localService && tagOf(each).split("-")[0] === language);
  return voices.find((each) => tagOf(each) === navigator.language) ?? voices.find((each) => each.default) ?? voices[0];
}

export const isSpeaking = () => device.get("speech", false);

/**
 * Speak, and cut off any earlier speech. Words from the same redraw are joined and spoken together.
 * @param {string} words
 */
export function speak(words) {
  if (!isSpeaking() || isMuted() || document.hidden) return;
  if (queued.push(words) === 1) queueMicrotask(speakQueued);
}

function speakQueued() {
  // A soft hyphen would cut a word in two.
  const words = queued.join(" ").replaceAll("\u00ad", "");
  queued = [];
  const voice = localVoice();
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
}

/**
 * For drawing code, which runs again and again: speak only if these words are new in their place.
 * @param {string} place
 * @param {string} words Empty where the place has nothing to say.
 */
export function speakOnChange(place, words) {
  if (words && said.get(place) !== words) speak(words);
  said.set(place, words);
}

// Safari allows speech only after the page has first spoken in answer to a tap.
addEventListener("click", () => speak(""), { capture: true, once: true });
