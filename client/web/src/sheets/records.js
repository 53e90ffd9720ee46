// A room's past games, and saving all of mine.

import { gameNamed } from "../game-registry.js";
import { chosenName } from "../net/person.js";
import { joinRecords, myRecords } from "../net/record-files.js";
import { button, iconButton, titled } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { fileName, saveFile } from "../ui/files.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { confirmFirst, openSheet } from "../ui/sheets.js";
import { formatDate, t } from "../ui/texts.js";
import { openImport } from "./import.js";
import { openRecord } from "./replay.js";

/** @import {Table} from "../net/table.js" */
/** @import {NumberedRecord} from "../types.js" */

/** @param {Table} table */
export function openRecords(table) {
  /** @type {NumberedRecord[] | null} */
  let records = null;
  /** @type {number | null} */
  let older = null;
  /** @param {number} [before] */
  const load = async (before) => {
    older = null;
    const page = await table.primary.request("list-records", { room: table.room, before });
    records = before ? [...(records ?? []), ...page.records] : page.records;
    older = page.before;
  };
  attempt(load);
  const mayKeep = table.decider && !table.view.club && table.view.game !== "club";
  const bringIn = () =>
    openImport(table.decider ?? table.primary, mayKeep ? { room: table.room, added: load } : undefined);

  /** @param {NumberedRecord} entry */
  const drawRecord = ({ number, record }) => {
    const game = gameNamed(record.game);
    const [title, outcome] = game.summary(record);
    const facts = record.finished === null ? outcome : `${outcome} · ${formatDate(record.finished)}`;
    const remove = async () => {
      await table.act({ type: "delete-record", number }, table.host);
      records = records?.filter((each) => each.number !== number) ?? null;
    };
    const askToRemove = () =>
      confirmFirst("records.delete", "bin", t("records.delete-sure", { name: `${title} · ${facts}` }), remove);
    return h(
      "li.with-button",
      { key: number },
      h(
        "button.entry",
        { type: "button", onclick: () => openRecord(table, number) },
        picture(game.mascot, { class: "loose" }),
        titled(title, facts),
        !table.host && picture("next"),
      ),
      table.host && iconButton("bin", t("records.delete"), askToRemove),
    );
  };
  const body = () => [
    records?.length === 0 && older === null
      ? h("p.question", picture("bucket"), t("records.none"))
      : h("ul.stack", records?.map(drawRecord)),
    h(
      ".row",
      older !== null && button("clock", t("records.older"), () => load(older ?? undefined)),
      button("folder", t("import.title"), bringIn),
    ),
  ];
  openSheet({ title: "records.title", body });
}

/** @param {import("../net/channel.js").Channel} channel */
export async function saveMyGames(channel) {
  notify(t("connection.entering"), "save");
  const text = joinRecords(await myRecords(channel));
  if (!text) return notify(t("records.none-mine"), "bucket");
  saveFile(fileName(channel.connection.serverTime, "Shorewalk", chosenName(channel.who)), text);
  notify(t("settings.saved"), "yes");
}
