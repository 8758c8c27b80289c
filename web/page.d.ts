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

/** A game with its variations, as it is stored. */
interface StudyData {
  id: string;
  start: string;
  record: string;
  black: string;
  white: string;
  about: string;
  root: TreeNode;
  /** The moves to the position shown. */
  path: string[];
  /** When it was last shown, in milliseconds since 1970. */
  shown: number;
  /** The user's side, in a game against flank. */
  person?: Color;
  /** Set while it is an unchanged copy of something that can be opened again. */
  borrowed?: boolean;
  /** The mistakes whose answers have been shown, as the moves up to and including them. */
  revealed?: string[];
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
}
