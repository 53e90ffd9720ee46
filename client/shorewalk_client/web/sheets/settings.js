// What each person chooses for themselves: name, language and sound.

import { animalOf, chooseName, chosenName, NAME_LENGTH } from "../net/person.js";
import { dropDown, field, form, iconButton, submitButton, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { isMuted, toggleMute, unlockSound } from "../ui/sounds.js";
import { device } from "../ui/storage.js";
import { LANGUAGES, language, loadLanguage, t } from "../ui/texts.js";

/**
 * @param {import("../net/person.js").Who} who
 * @param {string} name
 * @param {(name: string) => unknown} set
 */
export function nameField(who, name, set) {
  const props = { maxlength: NAME_LENGTH, placeholder: animalOf(who), autocomplete: "nickname" };
  return field(t(`name.${who}`), name, set, props);
}

/**
 * Ask the name of a second person on this device.
 * @param {() => Promise<unknown>} join
 * @param {import("../net/person.js").Who} who
 */
export function openGuestName(join, who = "guest") {
  let name = chosenName(who);
  let joining = false;
  const submit = async () => {
    if (joining) return;
    joining = true;
    const former = chosenName(who);
    chooseName(who, name);
    try {
      await join();
    } catch (error) {
      // The device may have a second person already, who must keep their name.
      if (former) chooseName(who, former);
      throw error;
    } finally {
      joining = false;
    }
  };
  const input = () => nameField(who, name, (typed) => (name = typed));
  openSheet({
    title: "guest.title",
    size: "small",
    body: () => form(submit, h(".friends", {}, picture("pair")), input(), submitButton("play", t("play"), "go huge")),
  });
}

export function languageList() {
  return dropDown(t("settings.language"), Object.entries(LANGUAGES), language, async (code) => {
    await loadLanguage(code);
    device.set("language", code);
  });
}

function switchSound() {
  toggleMute();
  unlockSound();
}

export function muteButton() {
  return iconButton(isMuted() ? "muted" : "sound", t("settings.sound"), switchSound, { "aria-pressed": !isMuted() });
}

/** @param {import("../net/connection.js").Connection} connection */
export function openSettings(connection) {
  const { who } = connection;
  let name = chosenName(who);
  const rename = () => {
    chooseName(who, name);
    connection.reconnect();
    notify(t("settings.saved"), "yes");
  };
  const input = () => nameField(who, name, (typed) => (name = typed));
  openSheet({
    title: "settings.title",
    size: "small",
    body: () => [
      form(rename, h(".inline", {}, input(), submitButton("yes", t("settings.save")))),
      languageList(),
      toggle("sound", t("settings.sound"), !isMuted(), switchSound),
    ],
  });
}
