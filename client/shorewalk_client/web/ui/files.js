// Text in and out of the page: the clipboard and files.

import { attempt } from "./dom.js";
import { notify } from "./notices.js";
import { t } from "./texts.js";

// Far more than any record, and little enough to read in one go.
const MOST_BYTES = 64 * 1024;

/**
 * Copy a text. Over plain HTTP there is no clipboard API, but the old command still works.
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
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
  document.body.append(area);
  area.select();
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Let the reader choose a file, and give its text.
 * @returns {Promise<string>}
 */
export function chooseFile() {
  return new Promise((resolve) => {
    // Safari forgets an input that is not in the document.
    document.getElementById("file")?.remove();
    const input = Object.assign(document.createElement("input"), { type: "file", id: "file", hidden: true });
    const read = async () => {
      const file = input.files?.[0];
      if (!file) return;
      if (file.size > MOST_BYTES) return notify(t("error.too-big"), "oops");
      const text = await decode(file);
      if (text.includes("\ufffd")) notify(t("error.not-utf8"), "oops");
      else resolve(text);
    };
    input.onchange = () => attempt(read);
    document.body.appendChild(input).click();
  });
}

/**
 * A file's text: UTF-8, or what its byte order mark says. Bytes that are neither come out as U+FFFD.
 * @param {File} file
 * @returns {Promise<string>}
 */
function decode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
