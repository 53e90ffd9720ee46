// Generated from protocol/schema.json by `make schema`.

/** The actions that are sent with a version, and what each depends on. */
export const DEPENDS_ON = new Map([
  ["answer", "offer"],
  ["arrange", "position"],
  ["ask", "position"],
  ["end-puzzle", "round"],
  ["end-tournament", "round"],
  ["hint", "position"],
  ["lift", "round"],
  ["next-round", "round"],
  ["place", "position"],
  ["put", "round"],
  ["reset", "phase"],
  ["resign", "round"],
  ["start-puzzle", "round"],
  ["start-tournament", "round"],
  ["switch", "position"],
  ["undo", "last-step"],
  ["vouch", "claim"],
  ["withdraw-offer", "offer"],
]);
