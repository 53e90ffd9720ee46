// A room's past games, and records that come as text.

import { gameNamed } from "../game-registry.js";
import { Cancelled } from "../net/connection.js";
import { drawRecordError } from "../net/errors.js";
import { button, field, iconButton, titled } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, confirmFirst, openSheet } from "../ui/sheets.js";
import { formatDate, t } from "../ui/texts.js";
import { openRecord, openReplay } from "./replay.js";

/** @import {Table} from "../net/table.js" */
/** @import {NumberedRecord} from "../types.js" */

// Even in four-byte characters this fits into one frame. The longest game is a tenth of it.
const MOST_CHARACTERS = 12_000;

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
  /** @param {string} text */
  const keep = async (text) => {
    await table.act({ type: "import", text }, table.decider);
    notify(t("import.kept"), "yes");
    await load();
  };

  const mayKeep = table.decider && !table.view.club && table.view.game !== "club";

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
      button("folder", t("import.title"), () => openImport(table.primary, mayKeep ? keep : undefined)),
    ),
  ];
  openSheet({ title: "records.title", body });
}

/**
 * @param {import("../net/channel.js").Channel} channel
 * @param {(text: string) => Promise<void>} [keep] How to add the record to a room, if there is one.
 */
export function openImport(channel, keep) {
  let text = "";
  /** @type {{error: unknown, text: string} | null} */
  let refusal = null;
  /** @param {(text: string) => Promise<void>} use */
  const withText = (use) => async () => {
    refusal = null;
    if (text.length > MOST_CHARACTERS) return notify(t("error.too-big"), "oops");
    const sent = text;
    await use(sent).catch((error) => {
      if (!(error instanceof Cancelled)) refusal = { error, text: sent };
    });
  };
  const replay = withText(async () => openReplay(await channel.request("replay", { text }), channel));
  const fromFile = async () => {
    text = await chooseFile();
    await replay();
  };
  openSheet({
    title: "import.title",
    body: () => [
      field(t("import.paste"), text, (typed) => (text = typed), { rows: 7 }),
      refusal !== null && drawRecordError(refusal.error, refusal.text),
      h(".row", button("folder", t("open-file"), fromFile)),
    ],
    footer: () => [
      keep &&
        button(
          "save",
          t("import.keep"),
          withText(() => keep(text).then(closeSheet)),
        ),
      button("play", t("replay.title"), replay, { class: "go" }),
    ],
  });
}
