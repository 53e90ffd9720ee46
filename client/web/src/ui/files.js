// Text in and out of the page: the clipboard and files.

import { isInApp } from "./in-app.js";
import { notify } from "./notices.js";
import { t } from "./texts.js";

// This is far more than any challenge needs, and little enough to read in one go.
const MOST_BYTES = 64 * 1024;
// Even in four-byte letters this is within the 255 bytes that file systems allow.
const LONGEST_FILE_NAME = 60;

/**
 * Copy a text. Over plain HTTP there is no clipboard API, but `execCommand` still works.
 * @param {string} text
 */
export async function copy(text) {
  const copied = navigator.clipboard
    ? await navigator.clipboard.writeText(text).then(
        () => true,
        () => copyBySelecting(text),
      )
    : copyBySelecting(text);
  notify(t(copied ? "copied" : "not-copied"), copied ? "yes" : "oops");
}

/** @param {string} text */
function copyBySelecting(text) {
  const focused = document.activeElement;
  const area = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "visually-hidden",
  });
  document.body.append(area);
  area.select();
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/**
 * A file's name that says when and what: `2027-01-31-140502-4-Shore-Ann-Ben.txt`.
 * @param {number | null} when In milliseconds since 1970. It is written in local time.
 * @param {string[]} words
 */
export function fileName(when, ...words) {
  const local = when !== null && new Date(when - new Date(when).getTimezoneOffset() * 60_000).toISOString();
  const parts = [local ? local.slice(0, 19).replace("T", " ").replaceAll(":", "") : "", ...words];
  const name =
    parts
      .join(" ")
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-") ?? "";
  return `${[...name].slice(0, LONGEST_FILE_NAME).join("")}.txt`;
}

/**
 * @param {string} name
 * @param {string | Blob} contents
 */
export function saveFile(name, contents, type = "text/plain") {
  if (isInApp) return notify(t("page.in-app"), "oops");
  const file = contents instanceof Blob ? contents : new Blob([contents], { type: `${type};charset=utf-8` });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Let the user choose a file, and return its text.
 * @param {number} mostBytes
 * @returns {Promise<string>}
 */
export function chooseFile(mostBytes = MOST_BYTES) {
  return new Promise((resolve) => {
    // Safari garbage-collects an input that is not in the document.
    document.getElementById("file")?.remove();
    const input = Object.assign(document.createElement("input"), { type: "file", id: "file", hidden: true });
    input.onchange = () => {
      const file = input.files?.[0];
      if (!file) return;
      if (file.size > mostBytes) return notify(t("error.too-big"), "oops");
      // FileReader decodes UTF-8, or what a byte order mark says. Invalid bytes come out as U+FFFD.
      const reader = new FileReader();
      reader.onloadend = () => {
        const text = reader.result;
        if (typeof text !== "string") notify(t("error.unavailable"), "oops");
        else if (text.includes("\ufffd")) notify(t("error.not-utf8"), "oops");
        else resolve(text);
      };
      reader.readAsText(file);
    };
    document.body.appendChild(input).click();
  });
}
