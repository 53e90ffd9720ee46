// The generated wire types, with names for their parts and with what the page adds to them.

import type * as wire from "./wire.js";

export * from "./wire.js";

type SharedTexts = typeof import("./texts/en.json");
declare global {
  /** Every text's key. Each game's `types.d.ts` adds its own. */
  interface Texts extends SharedTexts {}
  /** Each language's `connection.offline`, which the bundle writes into `loader.js`. */
  const OFFLINE_TEXTS: Record<string, string>;
  interface Window {
    /** What `loader.js` hands to `main.js`. */
    loader: {
      socket: WebSocket;
      loaded: Promise<{ language: string; texts: Record<string, string>; pictures: Document; cookie: string | null }>;
    };
    importPart: (...names: string[]) => Promise<unknown>;
  }
}

type NameIn<Key> = Key extends `game.${infer Name}` ? Name : never;
/** The games that this page knows. */
export type GameName = NameIn<keyof Texts>;

/** The page adds `unsent`: the cells or pieces of a move that the server's view does not hold yet. */
export type View = wire.Update["view"] & { unsent?: string[] };
export type GameRecord = wire.NumberedRecord["record"];
export type Replayed<V = View, R = GameRecord> = { record: R; text: string; views: V[] };
export type Action = wire.Act["action"];
export type Gesture = wire.Signal["gesture"];
export type Picture = wire.React["picture"];
export type ErrorReply = wire.Error;

type Replies = {
  hello: wire.Welcome;
  create: wire.Created;
  open: wire.Opened;
  join: wire.Joined;
  knock: wire.Knocked;
  act: wire.Done;
  invite: wire.Invitation;
  "list-rooms": wire.Rooms;
  "list-records": wire.Records;
  "get-results": wire.Results;
  replay: wire.Replayed;
  analyse: wire.Analysis;
  review: wire.Reviewed;
  "try-again": wire.Tried;
  "list-mistakes": wire.Mistakes;
  check: wire.Checked;
  progress: wire.Progress;
  keep: wire.Ok;
  "link-device": wire.DeviceLink;
  redeem: wire.Redeemed;
  "list-devices": wire.Devices;
  "make-key": wire.Key;
  "member-key": wire.Key;
  "add-members": wire.MembersAdded;
  stand: wire.Standing;
  "list-bots": wire.Bots;
  "sign-out": wire.Ok;
  rename: wire.Ok;
  forget: wire.Ok;
  subscribe: wire.Ok;
  unsubscribe: wire.Ok;
  "owner-status": wire.Status;
  "owner-rooms": wire.StoredRooms;
  "owner-recover": wire.Recovery;
  "owner-delete": wire.Ok;
  "owner-invitations": wire.Invitations;
  "owner-invite": wire.Invitations;
  "owner-withdraw": wire.Ok;
  "owner-people-shut-out": wire.PeopleShutOut;
  "owner-shut-out": wire.Ok;
};
/** Each request's fields, and its reply. */
export type Requests = {
  [Type in keyof Replies]: [Omit<Extract<wire.Request, { type: Type }>, "type" | "id">, Replies[Type]];
};
