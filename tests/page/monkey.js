// What a monkey sees: the screen in front, the controls on it, and the pieces on a room's board.
// Given a control's number, it scrolls there instead, and says where to tap.
(number) => {
  const front = document.querySelector(".backdrop:not([hidden]) .sheet, .screen:not([inert])");
  if (!front) return null;
  const all = (selector, within = front) => [...within.querySelectorAll(selector)];
  const usable = (control) =>
    control.checkVisibility({ visibilityProperty: true }) &&
    getComputedStyle(control).pointerEvents !== "none" &&
    !control.matches(":disabled") &&
    (!control.href || control.origin === location.origin);
  const controls = all("button, a[href], input, select, textarea, summary, [role=button]").filter(usable);
  const typable = (control) => control.matches("textarea, input:is(:not([type]), [type=text], [type=search])");

  if (number !== null) {
    const control = controls[number];
    if (!control) return null;
    control.scrollIntoView({ block: "nearest", behavior: "instant" });
    // A list that drops down is the browser's own, and is driven by keys.
    if (control.matches("select")) control.focus();
    const box = control.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  }

  const words = (element) => (element?.textContent ?? "").replaceAll("\u00ad", "").trim().slice(0, 40);
  const board = front.querySelector("main.room .board");
  const onBoard = (selector) => all(selector, board).filter((piece) => !piece.closest(".leaving"));
  const nameOf = (piece) => piece.dataset.creature ?? piece.closest(".park-piece").classList[1];
  // With even chances, hardly a dog would be placed, and few dialogs opened and confirmed.
  const appealOf = (control) => {
    if (front.querySelector(`.paw[data-at="${control.dataset.cell}"]`)) return 300;
    if (control.matches(".room-top > button, .sheet-footer button")) return 4;
    return control.closest(".playable") ? 10 : control.closest(".tray, .prompt") ? 4 : 1;
  };
  return {
    title: words(front.querySelector("h1")),
    me: JSON.parse(sessionStorage.getItem("shorewalk / me")),
    dialog: front.matches(".sheet"),
    depth: all(".sheet", document).length,
    warning: words(document.querySelector(".notice.persistent")),
    controls: controls.map((control, at) => ({
      number: at,
      label: control.getAttribute("aria-label") ?? words(control.labels?.[0] ?? control),
      kind: control.matches("select") ? "list" : typable(control) ? "field" : control.dataset.cell ? "cell" : "button",
      look: `${control.parentElement.className} ${control.className}`,
      appeal: appealOf(control),
      endsLookingBack: control.matches(".looking-back .steps .go"),
    })),
    pieces:
      board &&
      onBoard(".piece, .park-piece:is(.placed, .lifted) .figure")
        .map((piece) => `${nameOf(piece)} ${piece.dataset.at}${piece.closest(".unsent") ? " unsent" : ""}`)
        .sort(),
  };
};
