// Text in Arabic, Hebrew and other scripts that run from right to left.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Wrap right-to-left text in Unicode isolates. Without them, two such names swap places and pull in the numbers beside
 * them. Isolates also work where there is no markup, as in a tab's title or a notification.
 * @param {string} text Text that has isolates already is returned unchanged.
 */
export const isolated = (text) => (RIGHT_TO_LEFT.test(text) && !text.includes("\u2068") ? `\u2068${text}\u2069` : text);

/** @param {string} text */
export const withoutIsolates = (text) => text.replace(/[\u2068\u2069]/g, "");
