// The host pastes a class's list, and checks the names. Only the ticked names leave the page.

import { Refusal } from "../net/connection.js";
import { drawOnlyHere } from "../sheets/link.js";
import { button, field, toggle } from "../ui/controls.js";
import { h, reveal } from "../ui/dom.js";
import { areAlike } from "../ui/names.js";
import { notifyError } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";
import { openCards } from "./cards.js";
import { findMembers, LONGEST_LIST, MOST_ROWS, nameInRow, readClassList } from "./class-list.js";
import { orderCards, unprinted } from "./unprinted.js";

/** @import {ClassList} from "./class-list.js" */
/** @import {Club} from "./words.js" */
/**
 * @typedef {{typed?: string, ticked?: boolean, refused?: boolean}} Edit The host's changes to a row, and whether the
 * server refused it.
 */
/** @typedef {{pasted: string, list?: ClassList, edits: Edit[]}} Draft */

/**
 * Each club's draft outlasts a tap on Back. It is never stored, as it may hold addresses.
 * @type {Map<string, Draft>}
 */
const drafts = new Map();

/** @param {Club} club */
export function openAddClass(club) {
  if (unprinted(club).order) return openCards(club);
  const draft = drafts.get(club.room) ?? { pasted: "", edits: [] };
  drafts.set(club.room, draft);
  const paste = (/** @type {string} */ pasted) => Object.assign(draft, { pasted, list: undefined, edits: [] });
  const check = () => {
    const list = draft.list ?? (draft.pasted.length <= LONGEST_LIST && readClassList(draft.pasted));
    if (!list || list.rows.length > MOST_ROWS) return notifyError(t("cards.too-many", { count: MOST_ROWS }));
    if (!draft.list) draft.edits = list.rows.map(() => ({}));
    draft.list = list;
    openNames(club, list, draft.edits);
  };
  openSheet({
    title: "cards.title",
    body: () => [
      h("p", t("cards.paste-about")),
      field(t("cards.list"), draft.pasted, paste, { rows: 8 }),
      drawOnlyHere(club.primary.connection),
    ],
    footer: () => button("next", t("cards.check"), check, { class: "go", disabled: !draft.pasted.trim() }),
  });
}

/**
 * Each row as it stands now. The members are looked at anew each time, since another device may have added the class.
 * @param {Club} club
 * @param {ClassList} list
 * @param {Edit[]} edits
 */
function review(club, { rows, chosen }, edits) {
  const names = rows.map(({ cells, heading }, nth) => edits[nth].typed ?? (heading ? "" : nameInRow(cells, chosen)));
  const pupils = club.view.members.filter(({ player, bot }) => !bot && player !== club.view.host);
  const members = findMembers(names, pupils);
  const repeats = names.map((name, nth) => Boolean(name) && names.slice(0, nth).some((each) => areAlike(each, name)));
  // A class has a few namesakes. With this many, the list was pasted twice.
  const repeated = repeats.filter(Boolean).length;
  const doubled = repeated > 1 && repeated * 3 > names.filter(Boolean).length;
  return names.map((name, nth) => {
    const [edit, member] = [edits[nth], members[nth]];
    const ticked = Boolean(name.trim()) && (edit.ticked ?? !(member || (doubled && repeats[nth])));
    const note = edit.refused
      ? t("cards.bad-name")
      : member
        ? t("cards.member", { name: nameOf(member) })
        : repeats[nth] && t("cards.namesake");
    return { name, ticked, note, edit, source: rows[nth].cells.filter(Boolean).join(" · ") };
  });
}

/**
 * @param {ReturnType<typeof review>[number]} row
 * @param {number} nth
 */
function drawRow({ name, ticked, note, edit, source }, nth) {
  const tick = { type: "checkbox", checked: ticked, disabled: !name.trim(), "aria-label": name || source };
  const type = (/** @type {string} */ typed) => Object.assign(edit, { typed, refused: false });
  return h(
    "li",
    { class: !ticked && "left-out" },
    h(
      "label.option",
      h("input", { ...tick, onchange: () => (edit.ticked = !ticked) }),
      h("span.card", ticked && picture("yes")),
    ),
    field(`${t("club.player")} ${nth + 1}`, name, type, { placeholder: source }),
    note && h("small", edit.refused ? { key: "refused", role: "alert", ref: reveal } : {}, note),
  );
}

/** @param {ClassList} list */
function drawColumns(list) {
  const { columns, chosen } = list;
  /** @type {(column: number, on: boolean) => unknown} */
  const choose = (column, on) => (list.chosen = on ? [...chosen, column] : chosen.filter((each) => each !== column));
  return h(
    "fieldset.choice",
    h("legend", t("cards.columns")),
    columns.map(({ column, label }) => toggle("book", label, chosen.includes(column), (on) => choose(column, on))),
    h(
      ".row.slim",
      button("swap", t("cards.swap"), () => chosen.reverse(), { disabled: chosen.length < 2 }),
    ),
  );
}

/**
 * @param {Club} club
 * @param {ClassList} list
 * @param {Edit[]} edits
 */
function openNames(club, list, edits) {
  const wanted = () => review(club, list, edits).filter(({ ticked }) => ticked);
  async function make() {
    const rows = wanted();
    openCards(club);
    if (unprinted(club).order) return;
    try {
      await orderCards(club, { names: rows.map(({ name }) => name.replace(/\s+/g, " ").trim()) });
      drafts.delete(club.room);
    } catch (error) {
      if (!(error instanceof Refusal) || unprinted(club).order || !club.isInAddress) throw error;
      closeSheets();
      openAddClass(club);
      openNames(club, list, edits);
      // A refusal has no field for these numbers, but its message has them.
      const number = Number(/\d+/.exec(error.message));
      if (error.reason === "room-full") notifyError(t("cards.full", { count: number }));
      else if (error.reason?.startsWith("name-")) rows[number - 1].edit.refused = true;
      else throw error;
    }
  }
  const body = () => [
    list.columns.length > 1 && drawColumns(list),
    h("p", t("cards.check-about")),
    h("ul.class-names", review(club, list, edits).map(drawRow)),
  ];
  const footer = () => {
    const count = wanted().length;
    return button("key", t("cards.make", { count }), make, { class: "go", disabled: !count });
  };
  openSheet({ title: "cards.check", body, footer });
}
