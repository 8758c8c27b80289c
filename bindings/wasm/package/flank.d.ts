// A move is a square such as "f5", or "pass". A score is the final disc difference that the side to move
// can expect. Results have the fields that the `flank` program prints with `--json`.

export type Color = "black" | "white";

/** A position, the end of a game, or either as text in any format that flank reads, such as "f5d6c3". */
export type Subject = Position | Game | string;

/**
 * What this package throws or rejects with, except that an abort rejects with its signal's reason. An
 * `onProgress` that throws stops the call, which rejects with the thrown error.
 */
export class FlankError extends Error {
  private constructor();
  /**
   * "bad_request" for a wrong argument or an illegal move, "unreachable" for a failed download, "closed"
   * after `close`, "crashed" if the engine has died, and otherwise "failed".
   */
  readonly kind: string;
}

/** Loads the rules, so that `Position` and `Game` work. `Engine.create` does this too. */
export function init(): Promise<void>;

/** The discs and the side to move. It never changes. */
export class Position {
  private constructor();
  static start(): Position;
  /** Reads 64 squares and the side to move, or a game, of which it takes the last position. */
  static parse(text: string): Position;
  readonly side: Color;
  /** The discs from a1, b1 … to h8. */
  readonly squares: readonly (Color | null)[];
  /** Only "pass" if there is no square to play, and none if the game is over. */
  readonly legalMoves: readonly string[];
  readonly counts: Readonly<Record<Color, number>>;
  readonly empties: number;
  readonly isOver: boolean;
  /** Black's lead if the game ends here. The winner gets the empty squares. */
  readonly blackLead: number;
  /** The position after a legal move. */
  play(move: string): Position;
  /** The squares as X (black), O or -, a space, and the side to move. */
  toString(): string;
}

/** A start position and the moves played from it. */
export class Game {
  /** A new game, one from a position, or the main line of a game in any format that flank reads. */
  constructor(start?: string | Position);
  readonly start: Position;
  readonly position: Position;
  /** Passes included. */
  readonly moves: string[];
  /** The squares run together, such as "f5d6c3". */
  readonly transcript: string;
  /** The last named opening that the game passed through. */
  readonly opening: string | null;
  /** A forced pass may be left out. An illegal move throws, and changes nothing. */
  play(move: string): void;
  /** Takes back the last move, which may be a pass, and returns it. */
  undo(): string | undefined;
  /** Text from which the constructor makes this game again, but for a pass at its end. */
  toString(): string;
}

export interface EngineOptions {
  /** The size of the table of searched positions, in megabytes: 64 by default. */
  hashMb?: number;
  /** The contents of a file from `flank train`, in place of the built-in weights. */
  weights?: Blob | BufferSource;
  /** The contents of a file from `flank book` in place of the built-in book, or false for no book. */
  book?: Blob | BufferSource | false;
  /** Gets the share of the built-in weights that has been downloaded, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** A search ends at the first limit that it reaches. */
export interface Limits {
  /** How many moves to look ahead, not counting passes. */
  depth?: number;
  /** About how many positions to visit. */
  nodes?: number;
  seconds?: number;
  /** Stops the search within 50 ms. The promise then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface AnalyzeOptions extends Limits {
  /** Scores every legal move, in `moves`. */
  allMoves?: boolean;
  /** Leaves out unlikely lines even up to depth 10, which is much faster and a little less accurate. */
  pruned?: boolean;
  /** Goes on deepening, in small steps, until it is aborted or has solved the position. */
  untilAborted?: boolean;
  /** Gets the result so far after each depth. */
  onProgress?: (soFar: Analysis) => void;
}

export interface SolveOptions extends Pick<AnalyzeOptions, "allMoves" | "signal" | "onProgress"> {
  /** Proves only win, draw or loss, as a score of 1, 0 or -1, which is faster than the margin. */
  outcomeOnly?: boolean;
}

export interface ChooseOptions extends Limits {
  /** From 1, a beginner's opponent, to 20, the default, which is full strength and plays from the book. */
  level?: number;
  /** A whole number that decides the random choices, so that they can be repeated. */
  seed?: number;
}

export interface ReviewOptions extends Limits {
  /** Solves positions with up to this many empty squares. */
  exact?: number;
  /** Blames no one for this many moves at the start. */
  skip?: number;
  /** Gets each move as it is judged, the last first, with its place in `moves`. The result may correct it. */
  onProgress?: (judged: { index: number; ply: Ply }) => void;
}

export interface ScoredMove {
  /** Null if the game is over. */
  move: string | null;
  score: number;
}

export interface Line extends ScoredMove {
  /** The move and the play expected after it. */
  pv: string[];
  depth: number;
  /** Whether the score is proved. */
  exact: boolean;
}

interface Searched {
  board: string;
  side: Color;
  empties: number;
  nodes: number;
  seconds: number;
}

export interface Analysis extends Searched, Line {
  /** Best first, with `allMoves`. */
  moves?: Line[];
}

export interface Solution extends Searched, ScoredMove {
  /** Perfect play to the end. */
  pv: string[];
  /** Best first, with `allMoves`. */
  moves?: ScoredMove[];
}

/** One move of a reviewed game. */
export interface Ply {
  /** Counts from 1; a pass has no number. */
  number: number | null;
  board: string;
  side: Color;
  move: string;
  score: number;
  best: string;
  best_score: number;
  /** The discs that the move gave away. */
  loss: number;
  /** The mover's winning chances after the move, in per cent. */
  chances: number;
  best_chances: number;
  /** Whether the move gave away a win or a draw. */
  changed_result: boolean;
  exact: boolean;
  /** Whether the best score is the book's. */
  book: boolean;
  verdict: "imposed" | "forced" | "best" | "good" | "inaccuracy" | "mistake" | "blunder";
  /** For a bad move, how it differs from the best. */
  reason: string | null;
  /** The best play after the move. */
  punishment: string[];
  best_line: string[];
  /** Every legal move, best first. */
  choices: { move: string; score: number; exact: boolean }[];
}

export interface PlayerSummary {
  name: string | null;
  loss: number;
  /** The percentage of its choices that lost less than a disc. */
  accuracy: number | null;
  mistakes: number;
  blunders: number;
}

export interface Review {
  black: PlayerSummary;
  white: PlayerSummary;
  /** Given if the game began from a set-up position. */
  start?: string;
  transcript: string;
  opening: string | null;
  finished: boolean;
  /** Black's score in the last position. */
  final_score: number;
  /** Black's winning chances there, in per cent. */
  final_chances: number;
  loser: Color | null;
  /** The number of the move with which the loser went behind for good. */
  lost_at: number | null;
  /** The numbers of the moves that are worth a look, first those that changed the result. */
  listed: number[];
  /** The number of the move that left the book for good. */
  left_book_at: number | null;
  /** The book's best move there. */
  book_move: string | null;
  moves: Ply[];
}

/** A search in a worker of its own, on one thread. Calls take turns; separate engines work in parallel. */
export class Engine {
  private constructor();
  /** The first engine downloads the weights, and later ones share that download. */
  static create(options?: EngineOptions): Promise<Engine>;
  /** Finds the best move. With no limit it looks 12 moves ahead, and solves from 20 empty squares. */
  analyze(position: Subject, options?: AnalyzeOptions): Promise<Analysis>;
  /** Proves the score of perfect play, which takes seconds at 24 empty squares and far longer from 30. */
  solve(position: Subject, options?: SolveOptions): Promise<Solution>;
  /** Chooses a move at a level. With no limit it takes at most one second. */
  choose(position: Subject, options?: ChooseOptions): Promise<string>;
  /** Says what each move of a game cost. The limits hold for each position. */
  review(game: Game | string, options?: ReviewOptions): Promise<Review>;
  /** Forgets earlier searches. With no time limit, the next result depends only on its arguments. */
  clear(): Promise<void>;
  /** Ends the worker and frees its memory. Node exits without this. */
  close(): void;
}
