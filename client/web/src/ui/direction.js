// Text in Arabic, Hebrew and other scripts that run from right to left.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Someone's text, fit to stand among other words. Left bare, two such names swap places, and each draws in the numbers
 * beside it. Unicode's isolates prevent that, also where there is no markup, as in a tab's title or a notification.
 * @param {string} text One that has isolates already stays as it is.
 */
export const isolated = (text) => (RIGHT_TO_LEFT.test(text) && !text.includes("\u2068") ? `\u2068${text}\u2069` : text);

/** @param {string} text */
export const withoutIsolates = (text) => text.replace(/[\u2068\u2069]/g, "");
