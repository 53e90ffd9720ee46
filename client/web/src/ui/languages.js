// The languages that the page speaks.

import { device } from "./storage.js";

export const LANGUAGES = {
  da: "Dansk",
  de: "Deutsch",
  en: "English",
  es: "Español",
  fr: "Français",
  it: "Italiano",
  nl: "Nederlands",
  no: "Norsk",
  pt: "Português",
  fi: "Suomi",
  sv: "Svenska",
  el: "Ελληνικά",
  zh: "中文",
  ja: "日本語",
  ko: "한국어",
};

/** The language chosen on this device, or else the first of the browser's that the page speaks. */
export function preferredLanguage() {
  const preferences = [device.get("language", ""), ...navigator.languages];
  const bases = preferences.map((tag) => tag.toLowerCase().split("-")[0]);
  const codes = bases.map((code) => (["nb", "nn"].includes(code) ? "no" : code));
  return codes.find((code) => Object.keys(LANGUAGES).includes(code)) ?? "en";
}
