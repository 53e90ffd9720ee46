// Generated from protocol/schema.json by `make schema`.

/** The actions that are sent with a version, and what each depends on. */
export const DEPENDS_ON = new Map([
  ["answer", "offer"],
  ["arrange", "position"],
  ["ask", "position"],
  ["hint", "position"],
  ["lift", "round"],
  ["place", "position"],
  ["put", "round"],
  ["reset", "phase"],
  ["resign", "round"],
  ["switch", "position"],
  ["undo", "last-step"],
  ["vouch", "claim"],
  ["withdraw-offer", "offer"],
]);
