// The messages that the page uses, as protocol/schema.json describes them. A field at its default is left out.

export type Creature = "starfish" | "crab";
export type Piece = "blue" | "yellow" | "red" | "loose";
export type Level = "starter" | "junior" | "expert" | "master";
export type BotLevel = "beginner" | "easy" | "medium" | "hard" | "perfect";
export type OfferKind = "takeback" | "draw" | "rematch";
export type Outcome = "win" | "draw" | "loss" | "unknown";
export type Picture = "wave" | "smile" | "laugh" | "wow" | "think" | "oops" | "clap" | "heart";
export type GameName = "four-shore" | "walk-the-dog";
export type Phase = "waiting" | "playing" | "over";

export type Member = { player: string; name: string; seat: string | null; bot?: boolean; level?: BotLevel };
export type Claim = { player: string; of: string };

export type Unfinished = {
  game: GameName;
  options: { number?: number; level?: Level; challenge?: string };
  placed: number;
};

type RoomView = {
  phase: Phase;
  members: Member[];
  host: string;
  locked: boolean;
  claims: Claim[];
  score: { wins: Record<string, number>; draws: number; solved: number[] };
  round: number;
  records: number;
  unfinished?: Unfinished[];
  /** The page's own: the cells or pieces that show a move which the server's view does not hold yet. */
  unsent?: string[];
};

export type FourShoreOptions = {
  rules?: "waves" | "windless" | "flotsam";
  area?: string;
  line?: number;
  waves?: boolean;
  diagonals?: boolean;
  line_loses?: boolean;
  clock?: { seconds: number; increment?: number };
  starts?: Creature;
  free_takebacks?: boolean;
  hints?: boolean;
};
export type Result = { winner: Creature | null; reason: "line" | "full" | "resignation" | "agreement" | "time" };
export type Clock = { starfish: number; crab: number; running: Creature | null; since: number };
export type FourShoreView = RoomView & {
  game: "four-shore";
  options: FourShoreOptions;
  area: string;
  first: Creature;
  turn: Creature | null;
  moves: string[];
  legal: string[];
  result: Result | null;
  line: string[];
  offer: { what: OfferKind; by: Creature } | null;
  clock: Clock | null;
  hint: { cell: string; to: Creature } | null;
  played_by?: Member[];
};
export type FourShoreRecord = {
  game: "four-shore";
  finished: number | null;
  options: FourShoreOptions;
  starfish: string;
  crab: string;
  first: Creature;
  moves: string[];
  result: Result;
};
export type Turning = { move: number; cell: string; had: Outcome; left: Outcome; held: string[] };

export type Placement = { walker?: string; dog: string };
export type Pieces = Partial<Record<Piece, Placement | null>>;
export type Problem = { rule: "A" | "E" | "clue"; cells: string[] };
export type Step = { piece: Piece; placement: Placement | null };
export type Reason = { deduction: string; cells?: string[]; piece?: Piece; tried?: Step; forced?: Step[] };
export type PuzzleHint = {
  stage: number;
  cells: string[];
  deduction?: "one-way" | "last-place" | "wrong-piece";
  piece?: Piece;
  placement?: Placement;
  reasons?: Reason[];
};
export type WalkTheDogView = RoomView & {
  game: "walk-the-dog";
  challenge: string;
  level: Level | null;
  number: number | null;
  day: string | null;
  next: number | null;
  pieces: Pieces;
  put_by: Partial<Record<Piece, string>>;
  problems: Problem[];
  hint: PuzzleHint | null;
};
export type WalkTheDogRecord = {
  game: "walk-the-dog";
  finished: number | null;
  level: Level | null;
  number: number | null;
  solvers: string[];
  steps: Step[];
};

export type View = FourShoreView | WalkTheDogView;
export type GameRecord = FourShoreRecord | WalkTheDogRecord;

export type Action =
  | { type: "place"; cell: string }
  | { type: "put"; piece: Piece; walker?: string; dog: string }
  | { type: "lift"; piece: Piece }
  | { type: "ask"; what: OfferKind }
  | { type: "answer"; yes: boolean }
  | { type: "arrange"; starfish?: string; crab?: string; starts?: Creature }
  | { type: "add-bot"; level: BotLevel }
  | { type: "switch"; game: GameName; options: object }
  | { type: "free-seat" | "remove" | "hand-over" | "claim"; player: string }
  | { type: "vouch"; player: string; yes: boolean }
  | { type: "lock"; locked: boolean }
  | { type: "replace-codes"; recovery: boolean }
  | { type: "import"; text: string }
  | { type: "hint" | "resign" | "undo" | "reset" | "sit" | "leave" | "delete" | "move-seat" };

export type Gesture =
  { type: "point"; cell: string } | { type: "react"; picture: Picture } | { type: "hold"; piece: Piece | null };
export type Presence = { here: string[]; watchers: number; holding: Record<string, Piece> };
export type Push = { room: string } & (
  | { type: "update"; version: number; view: View }
  | ({ type: "presence" } & Presence)
  | { type: "signalled"; player: string; gesture: Gesture }
  | { type: "left"; reason: string }
);

export type Codes = { play: string; watch: string };
export type RoomSummary = {
  room: string;
  code: string;
  game: GameName;
  members: Member[];
  my_turn: boolean;
  active: number;
};
export type Replayed<V = View, R = GameRecord> = { record: R; text: string; views: V[] };
export type ErrorReply = { code: string; message: string; reason?: string; retry_after?: number };

/** Each request's fields, and those of its reply. */
export type Requests = {
  hello: [{ name: string; token: string }, { player: string; now: number; url?: string }];
  create: [{ game: GameName; options: object }, { room: string; codes: Codes }];
  join: [{ code: string; merge?: boolean } | { room: string }, { room: string; member: boolean }];
  act: [{ room: string; action: Action; version?: number; since?: number }, { version: number }];
  signal: [{ room: string; gesture: Gesture }, object];
  invite: [{ room: string }, { codes: Codes; recovery?: string; seat?: string }];
  "list-rooms": [{ after?: string }, { rooms: RoomSummary[]; after: string | null }];
  "list-records": [
    { room: string; before?: number; limit?: number },
    { records: { number: number; record: GameRecord }[]; before: number | null },
  ];
  replay: [{ room: string; number: number } | { text: string }, Replayed];
  analyse: [
    { moves: string[]; options: FourShoreOptions },
    { values: Record<string, { outcome: Outcome; plies: number | null }> },
  ];
  review: [{ moves: string[]; options: FourShoreOptions }, { turnings: Turning[]; unproved: number }];
  check: [{ challenge: string }, { challenge: string; solutions: Pieces[]; level: Level | null }];
};
