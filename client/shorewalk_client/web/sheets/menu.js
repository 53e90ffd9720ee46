// Everything that is not on the playing screen.

import { gameNamed } from "../game-registry.js";
import { navigate } from "../screens/address.js";
import { mutedRooms, pushSupport, refreshWaiting } from "../screens/attention.js";
import { tile, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { keyReminder, openInvite } from "./invite.js";
import { openPeople } from "./people.js";
import { openRecords } from "./records.js";
import { openRules } from "./rules.js";
import { openMe, openSettings } from "./settings.js";
import { openSwitch } from "./setup.js";

/**
 * @param {import("../net/table.js").Table} table
 * @param {() => import("../ui/dom.js").Child} gameTiles
 */
export function openMenu(table, gameTiles) {
  // It may have been muted on another device.
  if (table.me) refreshWaiting(table.room);
  const unmute = async (/** @type {boolean} */ on) => {
    await table.act({ type: "prefer", muted: !on });
    mutedRooms[on ? "delete" : "add"](table.room);
  };
  openSheet({
    title: "menu.title",
    body: () => [
      keyReminder(table),
      h(
        ".tiles",
        table.me && tile("share", t("invite.title"), () => openInvite(table, "play")),
        tile("people", t("people.title"), () => openPeople(table)),
        table.decider && tile("swap", t("menu.switch"), () => openSwitch(table)),
        gameTiles(),
        tile("book", t("rules.title"), () => openRules(gameNamed(table.view.game).name)),
        tile("clock", t("records.title"), () => openRecords(table)),
        tile("sliders", t("settings.title"), () => openSettings(table.primary.connection)),
        tile("device", t("me.title"), () => openMe(table.primary.connection)),
        tile("home", t("home"), () => navigate()),
      ),
      table.me &&
        pushSupport(table.primary.connection) &&
        toggle("bell", t("push.room"), !mutedRooms.has(table.room), unmute),
    ],
  });
}
