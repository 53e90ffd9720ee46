// What each person chooses for themselves: name, language and sound.

import { animalOf, chooseName, chosenName, NAME_LENGTH } from "../net/person.js";
import {
  button,
  dropDown,
  field,
  form,
  iconButton,
  inlineForm,
  oneAtATime,
  submitButton,
  toggle,
} from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { LANGUAGES } from "../ui/languages.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { isMuted, toggleMute } from "../ui/sounds.js";
import { isSpeaking, localVoice, speak } from "../ui/speech.js";
import { device } from "../ui/storage.js";
import { language, loadLanguage, t } from "../ui/texts.js";

/** @import {Connection} from "../net/connection.js" */

/** @param {import("../net/person.js").Who} who What is typed becomes their name on `save`. */
export function nameField(who) {
  let name = chosenName(who);
  const props = { maxlength: NAME_LENGTH, placeholder: animalOf(who), autocomplete: "nickname" };
  const draw = () => field(t(who === "guest" ? "name.guest" : "name.owner"), name, (typed) => (name = typed), props);
  return { draw, save: () => chooseName(who, name) };
}

/**
 * Ask the name of a second person on this device.
 * @param {() => Promise<unknown>} join
 * @param {import("../net/person.js").Who} who
 */
export function openGuestName(join, who = "guest") {
  const name = nameField(who);
  const submit = oneAtATime(async () => {
    const former = chosenName(who);
    name.save();
    try {
      await join();
    } catch (error) {
      // The device may have a second person already, who must keep their name.
      if (former) chooseName(who, former);
      throw error;
    }
  });
  openSheet({
    title: "guest.title",
    size: "small",
    body: () => form(submit, h(".mascots", picture("pair")), name.draw(), submitButton("play", t("play"), "go huge")),
  });
}

export function languageList() {
  return dropDown(t("settings.language"), Object.entries(LANGUAGES), language, async (code) => {
    await loadLanguage(code);
    device.set("language", code);
  });
}

export function muteButton() {
  return iconButton(isMuted() ? "muted" : "sound", t("settings.sound"), toggleMute, { "aria-pressed": !isMuted() });
}

/** @param {Connection} connection */
export const openMe = async (connection) => (await import("./me.js")).openMe(connection);

/** @param {Connection} connection */
export const addDeviceButton = (connection) =>
  button("device", t("device.add"), async () => (await import("./add-device.js")).openAddDevice(connection));

/** @param {boolean} on */
function setSpeaking(on) {
  device.set("speech", on);
  if (on && isMuted()) toggleMute();
  speak(t("settings.speech"));
}

/** @param {Connection} connection */
export function openSettings(connection) {
  const name = nameField(connection.who);
  const rename = () => {
    name.save();
    notify(t("settings.saved"), "yes");
  };
  openSheet({
    title: "settings.title",
    size: "small",
    body: () => [
      inlineForm(rename, name.draw()),
      languageList(),
      toggle("sound", t("settings.sound"), !isMuted(), toggleMute),
      localVoice() && toggle("speech", t("settings.speech"), isSpeaking(), setSpeaking),
    ],
  });
}
