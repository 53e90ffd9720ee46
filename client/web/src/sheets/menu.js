// Everything that is not on the playing screen.

import { GAMES, gameNamed } from "../game-registry.js";
import { codeInAddress, isJustWatching, justWatch, navigate, openLink } from "../screens/address.js";
import { mutedRooms, pushSupport, refreshWaiting } from "../screens/attention.js";
import { beenHereTile, knockButton } from "../screens/seat-prompts.js";
import { button, tile, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { dismissNotice } from "../ui/notices.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { openInvite } from "./invite.js";
import { keyOffer, meButton, openMe, openSettings } from "./settings.js";
import { openSwitch } from "./setup.js";

/** @import {Table} from "../net/table.js" */

/** @param {Table} table Someone who has a name is seated by a play link with no question. */
const hasJustCome = ({ me, host, primary, secondary }) =>
  me?.seat && !host && !secondary && primary.newcomer && !primary.actedAt;

/**
 * @param {Table} table
 * @param {() => import("../ui/dom.js").Child} gameTiles
 */
export function openMenu(table, gameTiles) {
  // On a phone it would lie over the menu's cross.
  dismissNotice();
  // It may have been muted on another device.
  if (table.me) refreshWaiting(table.room);
  const unmute = async (/** @type {boolean} */ on) => {
    await table.act({ type: "prefer", muted: !on });
    mutedRooms[on ? "delete" : "add"](table.room);
  };
  const isClub = table.view.game === "club";
  const atClub = Boolean(table.view.club);
  openSheet({
    title: "menu.title",
    body: () => [
      knockButton(table, button, "reminder"),
      table.view.phase !== "playing" && keyOffer(),
      h(
        ".tiles",
        isJustWatching() && tile("play", t("menu.join-in"), () => openLink(codeInAddress())),
        hasJustCome(table) && tile("eye", t("welcome.watch"), () => table.leave().then(justWatch)),
        table.me && !atClub && tile("share", t("invite.title"), () => openInvite(table, "play")),
        !isClub &&
          !atClub &&
          tile("people", t("people.title"), async () => (await import("./people.js")).openPeople(table)),
        beenHereTile(table),
        table.decider && !isClub && tile("swap", t("menu.switch"), () => openSwitch(table)),
        gameTiles(),
        tile("book", t("rules.title"), async () =>
          (await import("./rules.js")).openRules((isClub ? GAMES[0] : gameNamed(table.view.game)).name),
        ),
        tile("clock", t("records.title"), async () => (await import("./records.js")).openRecords(table)),
        tile("sliders", t("settings.title"), openSettings),
        meButton(tile),
        tile("device", t("me.title"), () => openMe(table.primary.connection)),
        tile("home", t("home"), () => navigate()),
      ),
      table.me &&
        pushSupport(table.primary.connection) &&
        toggle("bell", t("push.room"), !mutedRooms.has(table.room), unmute),
    ],
  });
}
