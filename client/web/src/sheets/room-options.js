// How one room appears in "My rooms": under a label of my own, or put away.

import { button, field, inlineForm } from "../ui/controls.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

const LABEL_LENGTH = 64;

/**
 * @param {import("../types.js").RoomSummary} room
 * @param {string} title
 * @param {(preferences: {label?: string, archived?: boolean}) => Promise<void>} prefer
 */
export function openRoomOptions({ label, archived }, title, prefer) {
  let typed = label ?? "";
  /** @param {{archived?: boolean}} more A label that was typed is saved by either button. */
  const save = async (more = {}) => {
    await prefer({ label: typed === (label ?? "") ? undefined : typed, ...more });
    closeSheets();
  };
  const props = { maxlength: LABEL_LENGTH, placeholder: title };
  const input = () => field(t("rooms.label"), typed, (text) => (typed = text), props);
  const body = () => [
    inlineForm(save, input()),
    button("folder", t(archived ? "rooms.bring-back" : "rooms.put-away"), () => save({ archived: !archived })),
  ];
  openSheet({ title: "rooms.options", size: "small", body });
}
