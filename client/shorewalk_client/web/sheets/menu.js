// Everything that is not on the playing screen.

import { gameNamed } from "../game-registry.js";
import { navigate } from "../screens/address.js";
import { tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { keyReminder, openInvite } from "./invite.js";
import { openPeople } from "./people.js";
import { openRecords } from "./records.js";
import { openRules } from "./rules.js";
import { openSettings } from "./settings.js";
import { openSwitch } from "./setup.js";

/**
 * @param {import("../net/table.js").Table} table
 * @param {() => import("../ui/dom.js").Child} gameTiles
 */
export function openMenu(table, gameTiles) {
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
        tile("home", t("home"), () => navigate()),
      ),
    ],
  });
}
