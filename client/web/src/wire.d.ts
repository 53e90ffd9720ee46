// Generated from protocol/schema.json by `make schema`.

export type ShorewalkProtocolVersion1 = Request | Reply | Push;
export type Request =
  | Hello
  | Ping
  | Create
  | Join
  | Open
  | Knock
  | Part
  | Act
  | Signal
  | Invite
  | ListRooms
  | ListRecords
  | GetResults
  | Replay
  | Analyse
  | Review
  | TryAgain
  | ListMistakes
  | Check
  | LinkDevice
  | Redeem
  | MakeKey
  | AddMembers
  | MemberKey
  | GetProgress
  | Keep
  | ChooseAnimal
  | ListDevices
  | SignOut
  | Rename
  | Forget
  | Listen
  | Subscribe
  | Unsubscribe
  | Seen
  | Stand
  | ListBots
  | OwnerStatus
  | OwnerRooms
  | OwnerRecover
  | OwnerDelete
  | OwnerInvitations
  | OwnerInvite
  | OwnerWithdraw
  | OwnerPeopleShutOut
  | OwnerShutOut;
export type Reply =
  | Welcome
  | Pong
  | Created
  | Joined
  | Opened
  | Knocked
  | Done
  | Ok
  | Invitation
  | Rooms
  | Records
  | Replayed
  | Results
  | Analysis
  | Reviewed
  | Tried
  | Mistakes
  | Checked
  | DeviceLink
  | Redeemed
  | Key
  | MembersAdded
  | Progress
  | Devices
  | Standing
  | Bots
  | Status
  | StoredRooms
  | Recovery
  | Invitations
  | PeopleShutOut
  | Error;
export type Push = Update | Presence | Signalled | Left | News | Changed | Renamed;

export interface Hello {
  bot?: boolean;
  device?: string | null;
  id: string;
  name: string;
  token?: string | null;
  type: "hello";
}
export interface Ping {
  id: string;
  type: "ping";
}
export interface Create {
  bot?: string | null;
  game: string;
  id: string;
  options?: FourShoreOptions | WalkTheDogOptions | ClubOptions | null;
  trial?: boolean;
  type: "create";
}
export interface FourShoreOptions {
  area?: string | null;
  clock?: ClockOptions | null;
  diagonals?: boolean | null;
  early_move?: boolean;
  exercise?: number | null;
  free_takebacks?: boolean;
  hints?: boolean;
  line?: number | null;
  line_loses?: boolean | null;
  /**
   * @maxItems 100
   */
  opening?: string[];
  rules?: "flotsam" | "waves" | "windless";
  starts?: ("crab" | "starfish") | null;
  waves?: boolean | null;
}
export interface ClockOptions {
  increment?: number;
  seconds: number;
}
export interface WalkTheDogOptions {
  challenge?: string | null;
  daily?: boolean;
  day?: string | null;
  level?: ("expert" | "junior" | "master" | "starter") | null;
  number?: number | null;
}
export interface ClubOptions {
  hints?: boolean;
  name?: string | null;
}
export interface Join {
  code?: string | null;
  id: string;
  room?: string | null;
  type: "join";
  watch?: boolean;
  watch_code_only?: boolean;
}
export interface Open {
  code: string;
  id: string;
  type: "open";
}
export interface Knock {
  code: string;
  id: string;
  type: "knock";
}
export interface Part {
  id: string;
  room: string;
  type: "part";
}
export interface Act {
  action:
    | Switch
    | Sit
    | FreeSeat
    | Leave
    | Lock
    | Remove
    | ReplaceCodes
    | HandOver
    | Delete
    | ClaimSeat
    | Vouch
    | Admit
    | TurnAway
    | InviteBot
    | Decline
    | Prefer
    | DeleteRecord
    | Import
    | Hint
    | Place
    | Resign
    | Ask
    | Answer
    | WithdrawOffer
    | Arrange
    | AddBot
    | Put
    | Lift
    | Undo
    | Reset
    | Configure
    | RenameMember
    | ChallengeMember
    | CloseTable
    | StartTournament
    | AddPlayer
    | WithdrawPlayer
    | Decide
    | HoldRounds
    | NextRound
    | EndTournament
    | StartPuzzle
    | EndPuzzle;
  id: string;
  room: string;
  since?: number | null;
  type: "act";
  version?: number | null;
}
export interface Switch {
  game: string;
  options?: FourShoreOptions | WalkTheDogOptions | null;
  type: "switch";
}
export interface Sit {
  type: "sit";
}
export interface FreeSeat {
  player?: string | null;
  type: "free-seat";
}
export interface Leave {
  type: "leave";
}
export interface Lock {
  locked?: boolean;
  type: "lock";
}
export interface Remove {
  player: string;
  type: "remove";
}
export interface ReplaceCodes {
  recovery?: boolean;
  type: "replace-codes";
}
export interface HandOver {
  player: string;
  type: "hand-over";
}
export interface Delete {
  type: "delete";
}
export interface ClaimSeat {
  player: string;
  type: "claim";
}
export interface Vouch {
  host?: boolean;
  player: string;
  type: "vouch";
  yes: boolean;
}
export interface Admit {
  number: string;
  player: string;
  type: "admit";
}
export interface TurnAway {
  type: "turn-away";
}
export interface InviteBot {
  code: string;
  type: "invite-bot";
}
export interface Decline {
  reason: "busy" | "clock" | "fault" | "game" | "rules";
  type: "decline";
}
export interface Prefer {
  archived?: boolean | null;
  label?: string | null;
  muted?: boolean | null;
  type: "prefer";
}
export interface DeleteRecord {
  number: number;
  type: "delete-record";
}
export interface Import {
  text: string;
  type: "import";
}
export interface Hint {
  type: "hint";
}
export interface Place {
  cell: string;
  type: "place";
}
export interface Resign {
  type: "resign";
}
export interface Ask {
  type: "ask";
  what: "draw" | "rematch" | "takeback";
}
export interface Answer {
  type: "answer";
  yes: boolean;
}
export interface WithdrawOffer {
  type: "withdraw-offer";
}
export interface Arrange {
  crab?: string | null;
  starfish?: string | null;
  starts?: ("crab" | "starfish") | null;
  type: "arrange";
}
export interface AddBot {
  level: "beginner" | "easy" | "hard" | "medium" | "perfect";
  type: "add-bot";
}
export interface Put {
  dog: string;
  piece: "blue" | "loose" | "red" | "yellow";
  type: "put";
  walker?: string | null;
}
export interface Lift {
  piece: "blue" | "loose" | "red" | "yellow";
  type: "lift";
}
export interface Undo {
  type: "undo";
}
export interface Reset {
  type: "reset";
}
export interface Configure {
  hints?: boolean | null;
  name?: string | null;
  type: "configure";
}
export interface RenameMember {
  name: string;
  player: string;
  type: "rename-member";
}
export interface ChallengeMember {
  game?: string;
  options?: {} | null;
  player: string;
  type: "challenge";
}
export interface CloseTable {
  room: string;
  type: "close-table";
}
export interface StartTournament {
  held?: boolean;
  options?: {} | null;
  players: string[];
  rounds?: number | null;
  system: "round-robin" | "swiss";
  twice?: boolean;
  type: "start-tournament";
}
export interface AddPlayer {
  player: string;
  type: "add-player";
}
export interface WithdrawPlayer {
  player?: string | null;
  type: "withdraw";
}
export interface Decide {
  room: string;
  type: "decide";
  winner: "crab" | "draw" | "neither" | "starfish";
}
export interface HoldRounds {
  held?: boolean;
  type: "hold";
}
export interface NextRound {
  type: "next-round";
}
export interface EndTournament {
  type: "end-tournament";
}
export interface StartPuzzle {
  options?: {} | null;
  pairs?: [string] | [string, string] | [string, string, string][];
  type: "start-puzzle";
}
export interface EndPuzzle {
  type: "end-puzzle";
}
export interface Signal {
  gesture: Point | React | Hold;
  id: string;
  room: string;
  type: "signal";
}
export interface Point {
  cell: string;
  type: "point";
}
export interface React {
  picture: "clap" | "heart" | "laugh" | "oops" | "smile" | "think" | "wave" | "wow";
  type: "react";
}
export interface Hold {
  piece: ("blue" | "loose" | "red" | "yellow") | null;
  type: "hold";
}
export interface Invite {
  id: string;
  room: string;
  type: "invite";
}
export interface ListRooms {
  after?: string | null;
  clubs?: boolean;
  id: string;
  room?: string | null;
  type: "list-rooms";
  views?: boolean;
}
export interface ListRecords {
  before?: number | null;
  id: string;
  limit?: number;
  mine?: boolean;
  room: string;
  texts?: boolean;
  tournament?: number | null;
  type: "list-records";
}
export interface GetResults {
  from_round?: number | null;
  id: string;
  room: string;
  tournament?: number | null;
  type: "get-results";
  workbook?: string | null;
}
export interface Replay {
  id: string;
  number?: number | null;
  room?: string | null;
  text?: string | null;
  type: "replay";
}
export interface Analyse {
  id: string;
  /**
   * @maxItems 100
   */
  moves: string[];
  options?: FourShoreOptions | null;
  type: "analyse";
}
export interface Review {
  exact?: boolean;
  id: string;
  /**
   * @maxItems 100
   */
  moves: string[];
  options?: FourShoreOptions | null;
  type: "review";
}
export interface TryAgain {
  cell: string;
  id: string;
  /**
   * @maxItems 100
   */
  moves: string[];
  options?: {} | null;
  type: "try-again";
}
export interface ListMistakes {
  id: string;
  type: "list-mistakes";
}
export interface Check {
  challenge: string;
  id: string;
  type: "check";
}
export interface LinkDevice {
  id: string;
  type: "link-device";
}
export interface Redeem {
  code: string;
  id: string;
  preview?: boolean;
  type: "redeem";
}
export interface MakeKey {
  id: string;
  type: "make-key";
}
export interface AddMembers {
  id: string;
  /**
   * @minItems 1
   * @maxItems 500
   */
  names: [string, ...string[]];
  room: string;
  type: "add-members";
}
export interface MemberKey {
  id: string;
  player: string;
  room: string;
  type: "member-key";
}
export interface GetProgress {
  id: string;
  type: "progress";
}
export interface Keep {
  drawing: Drawing;
  id: string;
  kept?: boolean;
  type: "keep";
}
export interface Drawing {
  game: string;
  options: {};
}
export interface ChooseAnimal {
  animal: string;
  id: string;
  type: "choose-animal";
}
export interface ListDevices {
  id: string;
  type: "list-devices";
}
export interface SignOut {
  device: string;
  id: string;
  type: "sign-out";
}
export interface Rename {
  id: string;
  name: string;
  type: "rename";
}
export interface Forget {
  id: string;
  type: "forget";
}
export interface Listen {
  changes?: boolean;
  id: string;
  type: "listen";
}
export interface Subscribe {
  endpoint: string;
  id: string;
  keys: PushKeys;
  language?: string | null;
  type: "subscribe";
}
export interface PushKeys {
  auth: string;
  p256dh: string;
}
export interface Unsubscribe {
  id: string;
  type: "unsubscribe";
}
export interface Seen {
  id: string;
  room: string;
  type: "seen";
  version: number;
}
export interface Stand {
  accepts?:
    | []
    | [Accepted]
    | [Accepted, Accepted]
    | [Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted]
    | [Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted, Accepted]
    | [
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted
      ]
    | [
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted
      ]
    | [
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted
      ]
    | [
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted
      ]
    | [
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted,
        Accepted
      ]
    | null;
  author?: string | null;
  id: string;
  replace?: boolean;
  type: "stand";
}
export interface Accepted {
  game: string;
  rules?: string | null;
  seconds?: number;
}
export interface ListBots {
  code?: string | null;
  id: string;
  type: "list-bots";
}
export interface OwnerStatus {
  id: string;
  type: "owner-status";
}
export interface OwnerRooms {
  after?: string | null;
  id: string;
  type: "owner-rooms";
}
export interface OwnerRecover {
  id: string;
  room: string;
  type: "owner-recover";
}
export interface OwnerDelete {
  id: string;
  room: string;
  type: "owner-delete";
}
export interface OwnerInvitations {
  after?: string | null;
  id: string;
  type: "owner-invitations";
}
export interface OwnerInvite {
  id: string;
  note?: string;
  type: "owner-invite";
}
export interface OwnerWithdraw {
  id: string;
  invitation: string;
  type: "owner-withdraw";
}
export interface OwnerPeopleShutOut {
  after?: string | null;
  id: string;
  type: "owner-people-shut-out";
}
export interface OwnerShutOut {
  id: string;
  out?: boolean;
  player: string;
  type: "owner-shut-out";
}
export interface Welcome {
  animal?: string | null;
  has_key?: boolean;
  id: string;
  name?: string | null;
  now: number;
  owner?: boolean;
  owner_name?: string | null;
  player: string;
  push_key?: string | null;
  renamed?: boolean;
  token: string;
  type: "welcome";
  uninvited?: boolean;
  url?: string | null;
}
export interface Pong {
  id: string;
  now: number;
  type: "pong";
}
export interface Created {
  codes: Codes;
  id: string;
  recovery: string;
  room: string;
  type: "created";
}
export interface Codes {
  play: string;
  watch: string;
}
export interface Joined {
  id: string;
  member: boolean;
  newcomer?: boolean;
  role: "player" | "watcher";
  room: string;
  type: "joined";
}
export interface Opened {
  id: string;
  kind: string;
  member?: boolean;
  room?: string | null;
  type: "opened";
}
export interface Knocked {
  id: string;
  number: string | null;
  room: string;
  type: "knocked";
}
export interface Done {
  id: string;
  type: "done";
  version: number;
}
export interface Ok {
  id: string;
  type: "ok";
}
export interface Invitation {
  codes: Codes;
  id: string;
  recovery?: string | null;
  type: "invitation";
}
export interface Rooms {
  after: string | null;
  id: string;
  rooms: RoomSummary[];
  type: "rooms";
}
export interface RoomSummary {
  active: number;
  archived?: boolean;
  club?: string | null;
  code: string;
  game: string;
  host: string;
  label?: string | null;
  members: Member[];
  muted?: boolean;
  my_turn: boolean;
  name?: string | null;
  phase: "over" | "playing" | "waiting";
  room: string;
  version?: number | null;
  view?: (FourShoreView | WalkTheDogView | ClubView) | null;
  waiting?: string[];
}
export interface Member {
  bot?: boolean;
  card?: boolean;
  level?: string | null;
  name: string;
  player: string;
  seat: string | null;
  shown?: string | null;
}
export interface FourShoreView {
  area: string;
  claims: Claim[];
  clock: Clock | null;
  club?: AtClub | null;
  clue?: Clue | null;
  declined?: Declination | null;
  exercise?: Exercise | null;
  first: "crab" | "starfish";
  game: "four-shore";
  hint: Advice | null;
  host: string;
  knocks?: number;
  legal: string[];
  line: string[];
  locked: boolean;
  members: Member[];
  moves: string[];
  offer: Offer | null;
  options: FourShoreOptions;
  phase: "over" | "playing" | "waiting";
  played_by?: Member[];
  records: number;
  result: Result | null;
  round: number;
  score: Score;
  turn: ("crab" | "starfish") | null;
  unfinished?: Unfinished[];
  withdrawn?: Offer | null;
}
export interface Claim {
  of: string;
  player: string;
}
export interface Clock {
  crab: number;
  running: ("crab" | "starfish") | null;
  since: number;
  starfish: number;
}
export interface AtClub {
  closed?: boolean;
  hints: boolean;
  kind: "challenge" | "puzzle" | "tournament";
  name: string | null;
  room: string;
  ruling?: string | null;
}
export interface Clue {
  lines?: string[][];
  look: string[];
  why?: ("block" | "force" | "prepare" | "trap" | "win") | null;
}
export interface Declination {
  name: string;
  reason: string;
}
export interface Exercise {
  astray?: number | null;
  number: number;
  solved?: boolean;
  within: number;
}
export interface Advice {
  cell: string;
  to: "crab" | "starfish";
}
export interface Offer {
  by: "crab" | "starfish";
  what: "draw" | "rematch" | "takeback";
}
export interface Result {
  reason: string;
  winner: ("crab" | "starfish") | null;
}
export interface Score {
  between?: Tally | null;
  dailies?: string[];
  draws: number;
  solved: number[];
  wins: {
    [k: string]: number;
  };
}
export interface Tally {
  draws: number;
  wins: {
    [k: string]: number;
  };
}
export interface Unfinished {
  game: string;
  options: {};
  placed: number;
}
export interface WalkTheDogView {
  challenge: string;
  claims: Claim[];
  cleared_by?: string | null;
  club?: AtClub | null;
  day: string | null;
  declined?: Declination | null;
  game: "walk-the-dog";
  hint: PuzzleHint | null;
  host: string;
  knocks?: number;
  leashes: {
    [k: string]: string[];
  };
  level: ("expert" | "junior" | "master" | "starter") | null;
  locked: boolean;
  members: Member[];
  next: number | null;
  number: number | null;
  phase: "over" | "playing" | "waiting";
  pieces: {
    [k: string]: Placement | null;
  };
  problems: Problem[];
  put_by: {
    [k: string]: string;
  };
  records: number;
  round: number;
  score: Score;
  unfinished?: Unfinished[];
}
export interface PuzzleHint {
  cells: string[];
  deduction?: string | null;
  piece?: ("blue" | "loose" | "red" | "yellow") | null;
  placement?: Placement | null;
  reasons?: Reason[];
  stage: number;
}
export interface Placement {
  dog: string;
  walker?: string | null;
}
export interface Reason {
  because?: Reason[];
  cases?: Reason[];
  cells?: string[];
  deduction: string;
  forced?: Step[];
  piece?: ("blue" | "loose" | "red" | "yellow") | null;
  tried?: Step | null;
}
export interface Step {
  piece: "blue" | "loose" | "red" | "yellow";
  placement: Placement | null;
}
export interface Problem {
  cells: string[];
  rule: "A" | "E" | "clue";
}
export interface ClubView {
  claims: Claim[];
  club?: AtClub | null;
  declined?: Declination | null;
  game: "club";
  hints: boolean;
  host: string;
  knocks?: number;
  locked: boolean;
  members: Member[];
  name: string | null;
  past: Tournament[];
  phase: "over" | "playing" | "waiting";
  puzzle: PuzzleForAll | null;
  records: number;
  round: number;
  score: Score;
  tables: (ListedGame | ListedPuzzle)[];
  tournament: Tournament | null;
  unfinished?: Unfinished[];
}
export interface Tournament {
  bye?: string | null;
  finished?: number | null;
  held?: boolean;
  number: number;
  options: FourShoreOptions;
  over: boolean;
  round: number;
  rounds: number;
  standings: StandingsRow[];
  started: number;
  system: "round-robin" | "swiss";
}
export interface StandingsRow {
  buchholz: number;
  byes: number;
  draws: number;
  losses: number;
  name: string;
  place: number;
  player: string;
  points: number;
  shown?: string | null;
  sonneborn_berger: number;
  wins: number;
  withdrawn?: boolean;
}
export interface PuzzleForAll {
  challenge: string;
  level: ("expert" | "junior" | "master" | "starter") | null;
  number: number | null;
  over: boolean;
}
export interface ListedGame {
  by?: string | null;
  crab: string;
  game: "four-shore";
  kind: "challenge" | "puzzle" | "tournament";
  result: Result | null;
  room: string;
  starfish: string;
}
export interface ListedPuzzle {
  by?: string | null;
  game: "walk-the-dog";
  kind: "challenge" | "puzzle" | "tournament";
  placed: number;
  players: string[];
  room: string;
  solved: boolean;
}
export interface Records {
  before: number | null;
  id: string;
  records: NumberedRecord[];
  type: "records";
}
export interface NumberedRecord {
  number: number;
  record: FourShoreRecord | WalkTheDogRecord;
  text?: string | null;
}
export interface FourShoreRecord {
  crab: string;
  finished: number | null;
  first: "crab" | "starfish";
  game: "four-shore";
  moves: string[];
  options: FourShoreOptions;
  result: Result;
  ruling?: Result | null;
  starfish: string;
}
export interface WalkTheDogRecord {
  challenge: string;
  finished: number | null;
  game: "walk-the-dog";
  level: ("expert" | "junior" | "master" | "starter") | null;
  number: number | null;
  solvers: string[];
  steps: Step[];
}
export interface Replayed {
  id: string;
  record: FourShoreRecord | WalkTheDogRecord;
  text: string;
  type: "replayed";
  views: (FourShoreView | WalkTheDogView)[];
}
export interface Results {
  csv: string;
  games: TournamentGame[];
  id: string;
  tournament: Tournament;
  type: "results";
  workbook?: string | null;
}
export interface TournamentGame {
  crab: string;
  record?: number | null;
  result: Result | null;
  room: string;
  round: number;
  starfish: string;
}
export interface Analysis {
  id: string;
  type: "analysis";
  values: {
    [k: string]: MoveValue;
  };
}
export interface MoveValue {
  outcome: "draw" | "loss" | "unknown" | "win";
  plies: number | null;
}
export interface Reviewed {
  end?: "draw" | "loss" | "unknown" | "win";
  id: string;
  merits: Merit[];
  mistakes: Mistake[];
  start?: "draw" | "loss" | "unknown" | "win";
  turnings: Turning[];
  type: "reviewed";
  unproved: number;
}
export interface Merit {
  cell: string;
  kind: "block" | "built" | "careful" | "safe" | "stopped-trap" | "threat" | "trap";
  lines?: string[][];
  move: number;
}
export interface Mistake {
  better: string[];
  cell: string;
  key: string;
  kind: "allowed-trap" | "missed-block" | "missed-trap" | "missed-win" | "own-line";
  lines: string[][];
  move: number;
}
export interface Turning {
  cell: string;
  had: "draw" | "loss" | "unknown" | "win";
  held: string[];
  left: "draw" | "loss" | "unknown" | "win";
  move: number;
}
export interface Tried {
  id: string;
  mistake?: Mistake | null;
  right: boolean;
  type: "tried";
}
export interface Mistakes {
  id: string;
  mistakes: OwnMistake[];
  type: "mistakes";
}
export interface OwnMistake {
  first: "crab" | "starfish";
  mistake: Mistake;
  moves: string[];
  number: number;
  options: FourShoreOptions;
  room: string;
}
export interface Checked {
  challenge: string;
  conflict?: string[];
  id: string;
  level: ("expert" | "junior" | "master" | "starter") | null;
  solutions: {
    [k: string]: Placement;
  }[];
  type: "checked";
}
export interface DeviceLink {
  code: string;
  id: string;
  type: "device-link";
}
export interface Redeemed {
  animal?: string | null;
  id: string;
  kind?: "device" | "invitation" | "key" | "owner";
  name: string;
  player: string;
  type: "redeemed";
}
export interface Key {
  code: string;
  id: string;
  type: "key";
}
export interface MembersAdded {
  id: string;
  members: Card[];
  type: "members-added";
}
export interface Card {
  code: string;
  name: string;
  player: string;
  shown?: string | null;
}
export interface Progress {
  dailies?: string[];
  drawings?: Drawing[];
  exercises: number[];
  id: string;
  robots: string[];
  solved: number[];
  type: "progress";
}
export interface Devices {
  devices: Device[];
  id: string;
  type: "devices";
}
export interface Device {
  added?: number | null;
  current: boolean;
  device: string;
  label?: string | null;
  made_key?: boolean;
  subscribed?: boolean;
  used?: number | null;
}
export interface Standing {
  code: string;
  id: string;
  type: "standing";
}
export interface Bots {
  bots: StandingBot[];
  id: string;
  type: "bots";
}
export interface StandingBot {
  accepts?: Accepted[];
  awake: boolean;
  code: string;
  name: string;
  player: string;
  uninvited?: boolean;
}
export interface Status {
  id: string;
  status: ServerStatus;
  type: "status";
}
export interface ServerStatus {
  backup_failure?: string | null;
  bytes: number;
  last_backup?: number | null;
  problems: string[];
  records: number;
  rooms: number;
}
export interface StoredRooms {
  after: string | null;
  id: string;
  rooms: StoredRoom[];
  type: "stored-rooms";
}
export interface StoredRoom {
  active?: number | null;
  game?: string | null;
  people?: NamedPlayer[];
  records?: number;
  room: string;
  unreadable?: string | null;
}
export interface NamedPlayer {
  name: string | null;
  player: string;
}
export interface Recovery {
  code: string;
  id: string;
  type: "recovery";
}
export interface Invitations {
  after: string | null;
  id: string;
  invitations: ServerInvitation[];
  type: "invitations";
}
export interface ServerInvitation {
  code: string | null;
  invitation: string;
  made: number;
  note: string;
  people: NamedPlayer[];
  places: number;
}
export interface PeopleShutOut {
  after: string | null;
  id: string;
  people: NamedPlayer[];
  type: "people-shut-out";
}
export interface Error {
  code: string;
  id: string | null;
  message: string;
  reason?: string | null;
  retry_after?: number | null;
  type: "error";
}
export interface Update {
  room: string;
  type: "update";
  version: number;
  view: FourShoreView | WalkTheDogView | ClubView;
}
export interface Presence {
  here: string[];
  holding: {
    [k: string]: string;
  };
  room: string;
  type: "presence";
  watchers: number;
}
export interface Signalled {
  gesture: Point | React;
  player: string;
  room: string;
  type: "signalled";
}
export interface Left {
  reason: string;
  room: string;
  type: "left";
}
export interface News {
  room: string;
  type: "news";
  what: string;
}
export interface Changed {
  room: string;
  type: "changed";
}
export interface Renamed {
  type: "renamed";
}
