// Where in a club this tab is. The wall and a table lie over the lobby as dialogs do, so Back closes them.
// The top one is kept in the address, so that a reload returns to it.

import { splitFragment } from "../net/addresses.js";
import { redraw } from "../ui/dom.js";
import { addLayer, replaceAddress } from "../ui/history.js";
import { closeSheets } from "../ui/sheets.js";

/** @type {{name: string, removeLayer: () => void}[]} Each name is `wall` or `table=ID`. */
const places = [];
let isInAddress = () => false;

const top = () => places[places.length - 1]?.name ?? "";

export const isAtWall = () => top() === "wall";

/** The id of the table that is open, or "". */
export const openedTable = () => top().split("=")[1] ?? "";

/** @param {import("./words.js").Club} club */
export function enterClub(club) {
  isInAddress = () => club.isInAddress;
  const { place } = splitFragment();
  if (place) goTo(place);
}

export function leaveClub() {
  for (const { removeLayer } of places.splice(0)) removeLayer();
}

function show() {
  const { rest } = splitFragment();
  // `&watch` counts only at the end.
  const address = rest.slice(1).replace(/(&watch)?$/, (end) => (top() ? `&${top()}${end}` : end));
  if (isInAddress()) replaceAddress(address);
  redraw();
}

/** @param {string} name */
function goTo(name) {
  closeSheets();
  // From one table to the next, Back still leads to the lobby.
  if (openedTable() || name === top()) places[places.length - 1].name = name;
  else places.push({ name, removeLayer: addLayer(goBack) });
  show();
}

export const goToWall = () => goTo("wall");

/** @param {string} room */
export const goToTable = (room) => goTo(`table=${room}`);

/** Go back to the lobby, or to the wall if that is where the table was opened. */
export function goBack() {
  closeSheets();
  places.pop()?.removeLayer();
  show();
}
