// The page's own shapes. Those that flank sends are in types.d.ts.

/** What is drawn on a square besides its disc. */
interface Mark {
  text?: string;
  note?: string;
  /** Class names, which board.css styles. */
  kind?: string;
}

interface BoardView {
  position: string;
  legal?: string[];
  last?: string | null;
  marks?: Map<string, Mark>;
}

/** All of a study but its moves, from which a deleted one can be made again. */
interface StudyHead {
  id: string;
  start: string;
  /** flank-game/1 text. */
  record: string;
  black: string;
  white: string;
  about: string;
  /** The user's side, in a game against flank. */
  person?: Color;
  /** Such a game as it stands, and its moves with the passes. */
  play?: PlayView & { line?: string[] };
  /** The tab that runs the game's clock. */
  driver?: string | null;
  /** The seconds that the user had spent on the present move when the clock last stopped. */
  thought?: number;
}

/** A game with its variations, as it is stored. */
interface StudyData extends StudyHead {
  root: TreeNode;
  /** The moves to the place of the last change. */
  path: string[];
  /** The time of the last change, in milliseconds since 1970. */
  shown: number;
  /** Set while it is not saved, being only a copy of something that can be opened again. */
  borrowed?: boolean;
  /** The mistakes whose answers have been shown, as the moves up to and including them. */
  revealed?: string[];
}

/** An edit of a study's tree at `path`. A rank is a move's place among its alternatives. */
type Edit = { path: string[] } & (
  | { kind: "graft"; tree?: TreeNode; ranks?: number[] }
  | { kind: "note"; before: string; after: string }
  | { kind: "order"; ranks: number[] }
  /** `seen` is the move after `path` that goes, with all that the user saw after it. */
  | { kind: "cut"; seen: TreeNode }
);

/** The next state of a game against flank. `path` has its moves, and `seen` is the state before. */
interface PlayEdit {
  kind: "play";
  head: StudyHead;
  path: string[];
  seen: string;
  /** Whether it is flank's move or a loss on time, rather than the user's doing. */
  isAutomatic: boolean;
}

/** Changes to an item's fields. */
interface Update {
  /** Nothing changes unless these fields have these values. */
  when?: Record<string, unknown>;
  set?: Record<string, unknown>;
  add?: Record<string, number>;
  /** Puts a value at the end of a list, which keeps its last `most`. */
  include?: Record<string, unknown>;
  exclude?: Record<string, unknown>;
  most?: number;
}

interface StudyChange {
  head: StudyHead;
  /** The moves of the edit's path that the author's tree had; null if the author had no saved tree. */
  known: string[] | null;
  /** The study's next `path` and `shown`. */
  at: string[];
  time: number;
}

/** A step on the item `name`. Changes can wait in a browser across releases, so a kind may only gain fields. */
type Change = { name: string } & (
  | { kind: "keep"; seen: string; value: unknown }
  | ({ kind: "update" } & Update)
  | { kind: "remove"; seen: TreeNode }
  | ((Edit | PlayEdit) & StudyChange)
);

/** A tab numbers its changes from 1. */
interface Numbered {
  tab: string;
  number: number;
  change: Change;
}

/** The request of `work/sync`. An item is JSON text, or null if it is deleted. */
interface SyncRequest {
  store: string | null;
  since: number;
  items: Record<string, string | null>;
}

interface SyncAnswer {
  store: string;
  revision: number;
  accepted: boolean;
  items: Record<string, string | null>;
}

/** What an entry of the browser's history shows. */
interface View {
  mode: string;
  /** The study's name in the saved work, and its data if it is not saved. */
  name: string;
  unsaved: StudyData | null;
  path: string[];
  /** The moves on the board, which are not the study's while the openings are browsed. */
  shown: string[];
}

type Direction = "first" | "previous" | "next" | "last" | "up" | "down";

/** A tab of the page. While it is open it owns the board. */
interface Mode {
  enter(): void | Promise<void>;
  leave?(): void;
  click(square: string): void | Promise<void>;
  go?(direction: Direction): void | Promise<void>;
  /** Given by the modes that show the study: called whenever it changes. */
  showStudy?(): void;
  /** Whether the mode shows a nameless stand-in for the study, which is never saved. */
  neutral?: boolean;
  /** What Export is to write, if not the study. */
  exported?(): import("./app/study.js").Study | null | Promise<import("./app/study.js").Study | null>;
}
