// What is wrong with the layout of the screen in front: small targets, a board out of view, text that does not fit.
async () => {
  // A board learns its size from an observer, one frame after it is drawn.
  for (const _frame of [1, 2]) await new Promise(requestAnimationFrame);
  const front = document.querySelector(".backdrop:not([hidden]) .sheet, .screen:not([inert])");
  const flaws = [];
  const flaw = (what, element) => flaws.push(`${what}: ${element.getAttribute("aria-label") ?? element.textContent}`);
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  if (document.documentElement.scrollWidth > innerWidth) flaws.push("the page scrolls sideways");
  for (const body of front.querySelectorAll(".sheet-body")) {
    if (body.scrollWidth > body.clientWidth) flaws.push("the sheet scrolls sideways");
  }
  for (const target of [...front.querySelectorAll("button, a, input, select, textarea")].filter(shown)) {
    const box = target.getBoundingClientRect();
    const grid = target.closest(".grid");
    const least = grid && Math.max(grid.children.length, grid.firstChild.children.length) > 6 ? 24 : 44;
    if (Math.min(box.width, box.height) < least - 0.1) flaw(`smaller than ${least} px`, target);
    if (box.left < 0 || box.right > innerWidth) flaw("off the side", target);
    if (!target.closest(".room")) continue;
    if (box.top < 0 || box.bottom > innerHeight) flaw("out of view", target);
    const onTop = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (!target.contains(onTop) && !onTop?.closest(".faces")) flaw("covered", target);
  }
  for (const words of front.querySelectorAll(".button > span, .card > span:not(.scene), .status p, .status strong, h1:not(.visually-hidden), .prompt p > span")) {
    const [box, around] = [words, words.parentElement].map((element) => element.getBoundingClientRect());
    const cut = words.scrollWidth > words.clientWidth + 1 || words.scrollHeight > words.clientHeight + 8;
    if (shown(words) && (cut || box.right > around.right + 1)) flaw("does not fit", words);
  }
  return flaws;
};
