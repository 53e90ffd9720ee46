// One of the owner's lists, a page at a time, so that a long one costs no more than a short one.

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/texts.js";

/**
 * @template T
 * @param {(after: string | null) => Promise<[items: T[], after: string | null]>} fetchPage
 * @param {(item: T) => import("../ui/dom.js").Child} drawItem
 */
export function pagedList(fetchPage, drawItem) {
  /** @type {(string | null)[]} Where each page begins, from the first to the one that is shown. */
  let starts = [null];
  /** @type {T[] | undefined} */
  let items;
  /** @type {string | null} */
  let next = null;
  let asked = 0;

  async function load(wanted = starts) {
    const mine = ++asked;
    let [found, after] = await fetchPage(wanted[wanted.length - 1]);
    // Deleted things can leave a page empty.
    while (!found.length && after) [found, after] = await fetchPage(after);
    if (mine === asked) [starts, items, next] = [wanted, found, after];
  }

  const draw = () => [
    (starts.length > 1 || next) &&
      h(
        ".row",
        button("back", t("back"), () => load(starts.slice(0, -1)), { disabled: starts.length === 1 }),
        button("next", t("owner.next"), () => load([...starts, next]), { disabled: !next }),
      ),
    items?.length ? h("ul.stack", items.map(drawItem)) : h("p.aside", items ? t("owner.none") : "…"),
  ];
  return { load: () => load(), draw };
}
