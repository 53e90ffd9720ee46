// What each person chooses for themselves: name, language and sound.

import { dropDown, field, form, iconButton, submitButton, toggle } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { notify } from "../kit/notices.js";
import { picture } from "../kit/pictures.js";
import { openSheet } from "../kit/sheets.js";
import { device } from "../kit/shelf.js";
import { isMuted, toggleMute, wakeSound } from "../kit/sounds.js";
import { LANGUAGES, language, loadLanguage, t } from "../kit/texts.js";
import { animalOf, chooseName, chosenName, NAME_LENGTH } from "../net/person.js";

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
 */
export function openGuestName(join) {
  let name = chosenName("guest");
  let joining = false;
  const submit = async () => {
    if (joining) return;
    joining = true;
    const former = chosenName("guest");
    chooseName("guest", name);
    try {
      await join();
    } catch (error) {
      // The device may have a second person already, who must keep their name.
      if (former) chooseName("guest", former);
      throw error;
    } finally {
      joining = false;
    }
  };
  const input = () => nameField("guest", name, (typed) => (name = typed));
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
  wakeSound();
}

export function muteButton() {
  return iconButton(isMuted() ? "muted" : "sound", t("settings.sound"), switchSound, { "aria-pressed": !isMuted() });
}

/** @param {import("../net/link.js").Link} link */
export function openSettings(link) {
  let name = chosenName("owner");
  const rename = () => {
    chooseName("owner", name);
    link.redial();
    notify(t("settings.saved"), "yes");
  };
  const input = () => nameField("owner", name, (typed) => (name = typed));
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
