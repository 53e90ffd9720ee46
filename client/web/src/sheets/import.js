// Records that come as text: looking at one, or adding one or many to a room.

import { GAMES } from "../game-registry.js";
import { Channel } from "../net/channel.js";
import { Cancelled, Refusal } from "../net/connection.js";
import { drawRecordError } from "../net/errors.js";
import { myRecords, recordKey, recordsIn, splitRecords } from "../net/record-files.js";
import { navigate } from "../screens/address.js";
import { button, field, oneAtATime } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, openSheet } from "../ui/sheets.js";
import { formatFacts, t } from "../ui/texts.js";
import { openReplay } from "./replay.js";

/** @import {Part} from "../net/record-files.js" */
/** @typedef {{error: unknown, text: string, place?: {number: number, line: number}}} Fault */
/**
 * @typedef {{count: number, had: number, of: number, faults: Fault[], code?: string}} Outcome `code` is the play code
 * of the room, if one was made.
 */

// Even in four-byte characters this fits into one frame. The longest game is a tenth of it.
const MOST_CHARACTERS = 12_000;
const MOST_FILE_BYTES = 10_000_000;
const MOST_FAULTS_SHOWN = 20;

/** @param {string} text */
function sendable(text) {
  if (text.length <= MOST_CHARACTERS) return text;
  throw new Refusal({ type: "error", id: null, code: "too-big", message: "" });
}

/** @type {(outcome: Outcome) => string} */
const outcomeWords = ({ count, had, of }) =>
  formatFacts(t("import.added", { count, of }), had > 0 && t("import.had", { count: had }));

/**
 * A wrong record does not stop the others. Records that are there already are skipped, so the file can be imported
 * again once it is corrected, or after an interruption. The connection waits out each `slow-down`.
 * @param {Channel} channel
 * @param {string | undefined} room Without one, a room is made for the games that are in none of mine.
 * @param {Part[]} parts
 * @param {Outcome} outcome Updated as the import goes on, so that the sheet can show its progress.
 */
async function importAll(channel, room, parts, outcome) {
  /** @type {Map<string, number>} */
  const present = new Map();
  for (const { text } of await (room ? recordsIn(channel, room, false) : myRecords(channel))) {
    const key = recordKey(text ?? "");
    present.set(key, (present.get(key) ?? 0) + 1);
  }
  let into = room;
  for (const [nth, { text, line }] of parts.entries()) {
    const key = recordKey(text);
    const copies = present.get(key);
    if (copies) {
      present.set(key, copies - 1);
      outcome.had++;
      continue;
    }
    // A room on trial is not listed, so none is left behind if every record is wrong.
    const made = into ? null : await channel.request("create", { game: GAMES[0].name, trial: true });
    if (made) [into, outcome.code] = [made.room, made.codes.play];
    const act = (/** @type {import("../types.js").Action} */ action) =>
      channel.request("act", { room: into ?? "", action });
    try {
      await act({ type: "import", text: sendable(text) });
    } catch (error) {
      if (!(error instanceof Refusal && ["bad-record", "too-big"].includes(error.code))) throw error;
      outcome.faults.push({ error, text, place: { number: nth + 1, line } });
      continue;
    }
    if (++outcome.count === 1 && !room) await act({ type: "prefer", label: t("import.label") });
    redraw();
  }
}

/**
 * @param {Channel} channel
 * @param {{room: string, added: () => Promise<void>}} [target] The room to add to, if I am in one that takes records.
 */
export function openImport(channel, target) {
  let text = "";
  let parts = splitRecords(text);
  /** @type {Fault | null} */
  let fault = null;
  /** @type {Outcome | null} */
  let outcome = null;
  let busy = false;

  /** @type {(written: string, shown?: boolean) => void} */
  function write(written, shown = true) {
    parts = splitRecords(written);
    // A field with a thousand games in it would make every redraw slow.
    text = shown || parts.length === 1 ? written : "";
    fault = outcome = null;
  }

  /** @param {() => Promise<unknown>} work */
  const showingFault = (work) =>
    oneAtATime(async () => {
      const sent = text;
      [fault, busy] = [null, true];
      await work().catch((error) => {
        if (!(error instanceof Cancelled)) fault = { error, text: sent };
      });
      busy = false;
    });

  const replay = showingFault(async () =>
    openReplay(await channel.request("replay", { text: sendable(text) }), channel),
  );

  const addOne = showingFault(async () => {
    if (!target) return;
    await channel.request("act", { room: target.room, action: { type: "import", text: sendable(text) } });
    notify(t("import.kept"), "yes");
    closeSheet();
    await target.added();
  });

  const addAll = showingFault(async () => {
    // The import has its own channel, so that it goes on when the sheet or the screen is left.
    const own = new Channel(channel.connection);
    /** @type {Outcome} */
    const growing = { count: 0, had: 0, of: parts.length, faults: [] };
    outcome = growing;
    try {
      await importAll(own, target?.room, parts, growing);
    } finally {
      own.close();
      notify(outcomeWords(growing), growing.count + growing.had === growing.of ? "yes" : "oops");
    }
    await target?.added();
  });

  async function fromFile() {
    write(await chooseFile(MOST_FILE_BYTES), false);
    if (parts.length === 1) await replay();
  }

  const drawFault = (/** @type {Fault} */ { error, text, place }) => drawRecordError(error, text, place);
  const body = () => [
    field(t("import.paste"), text, write, { rows: parts.length > 1 && !text ? 2 : 7, readOnly: busy }),
    parts.length > 1 &&
      h("p.verdict", picture("folder"), outcome ? outcomeWords(outcome) : t("import.games", { count: parts.length })),
    outcome?.faults.slice(0, MOST_FAULTS_SHOWN).map(drawFault),
    fault && drawFault(fault),
    h(".row", button("folder", t("open-file"), fromFile, { disabled: busy })),
  ];

  function footer() {
    if (parts.length === 1)
      return [
        target && button("save", t("import.keep"), addOne),
        button("play", t("replay.title"), replay, { class: "go" }),
      ];
    const code = !busy && !fault && outcome?.count && outcome.code;
    if (code) return button("play", t("rooms.go"), () => navigate(code), { class: "go" });
    return button("save", t(target ? "import.keep" : "import.keep-mine"), addAll, {
      class: "go",
      "aria-disabled": busy,
    });
  }

  openSheet({ title: "import.title", body, footer });
}
