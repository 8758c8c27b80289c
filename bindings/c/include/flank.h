// flank, an Othello engine, as a C library. MIT or Apache-2.0.
//
// Squares  A square is a number from 0 (a1) through 7 (h1) to 63 (h8), and a bitboard is a set of
//          squares in which square n is bit n.
// Scores   A score is the final disc difference that the side to move can expect.
// Errors   A function that can fail returns FLANK_OK or another status, and writes a message to its
//          last argument, unless that is null. It then leaves its outputs as they were.
// Pointers A null pointer is an error, except where it is said to be allowed. Any other pointer must be
//          valid. Text is UTF-8 and ends in a zero byte. flank keeps no pointer after a call returns.
// Threads  Any thread may call any function. An engine does one thing at a time, and refuses a second
//          call with FLANK_BUSY; separate engines work in parallel. Give a searching thread 512 KB of stack.
//
// This file is generated from the library's source by `cargo run -p flank-c-header`.

#ifndef FLANK_H
#define FLANK_H

#include <stdint.h>

// Success.
#define FLANK_OK 0

// A pointer is null, or a number is out of range.
#define FLANK_BAD_ARGUMENT 1

// The text or the bitboards are not a position.
#define FLANK_BAD_POSITION 2

// The rules forbid the move, or the game is over.
#define FLANK_ILLEGAL_MOVE 3

// A file of weights or a book is missing or damaged.
#define FLANK_BAD_FILE 4

// The system refused the memory or the threads.
#define FLANK_NO_RESOURCES 5

// The engine is in the middle of another call.
#define FLANK_BUSY 6

// A solve was stopped before it had proved its score.
#define FLANK_STOPPED 7

// A fault in flank. The engine refuses further work, and can only be freed.
#define FLANK_INTERNAL_ERROR 8

#define FLANK_BLACK 0

#define FLANK_WHITE 1

// The move of a side that has no square to play.
#define FLANK_PASS 64

// The move in a finished game.
#define FLANK_NO_MOVE -1

// The evaluation judged positions before the end of the game.
#define FLANK_ESTIMATE 0

// The search reached the end of the game, but left out unlikely lines.
#define FLANK_SELECTIVE 1

// Win, draw or loss is proved. The score has the right sign, and the true margin is no smaller.
#define FLANK_OUTCOME 2

// The score is the result of perfect play.
#define FLANK_EXACT 3

// An engine, with its threads, its table of searched positions and its opening book.
typedef struct FlankEngine FlankEngine;

// A request to stop. Once it is made it stays made, so it cannot be lost by coming before the search
// has begun; use a new one for the next search.
typedef struct FlankStop FlankStop;

// How an engine is set up. A field that is zero or null takes its default.
typedef struct FlankOptions {
    // How many threads search; by default, one for each core.
    int32_t threads;
    // How many megabytes the table may grow to; by default, 256.
    int32_t hash_mb;
    // The path of a file from `flank train`, in place of the built-in weights.
    const char *weights;
    // The path of a file from `flank book`, in place of the built-in book, or "" for no book.
    const char *book;
} FlankOptions;

// Why a call failed. The message is empty after a success.
typedef struct FlankError {
    char message[512];
} FlankError;

// A position. You may fill one in yourself.
typedef struct FlankPosition {
    // The bitboard of Black's discs.
    uint64_t black;
    // The bitboard of White's discs.
    uint64_t white;
    // Who moves: FLANK_BLACK or FLANK_WHITE.
    int32_t side;
} FlankPosition;

// What a search found.
typedef struct FlankResult {
    // The best move: a square, FLANK_PASS or FLANK_NO_MOVE.
    int32_t best;
    // FLANK_ESTIMATE, FLANK_SELECTIVE, FLANK_OUTCOME or FLANK_EXACT.
    int32_t certainty;
    // How many moves ahead the search looked, not counting passes.
    uint32_t depth;
    // How many of `line` are filled.
    uint32_t line_length;
    // The best move's score.
    double score;
    // The time taken so far.
    double seconds;
    // The positions visited so far.
    uint64_t nodes;
    // The best move and the play expected after it, passes included.
    uint8_t line[128];
    // By square, the score of each move that was scored, and NaN for the others.
    double scores[64];
} FlankResult;

// Called after each depth or level of confidence, on the thread that called the search. `so_far` lasts
// only for the call. It must return: do not throw or jump out of it.
typedef void (*FlankProgress)(const struct FlankResult *so_far, void *context);

// How a search ends and reports. A field that is zero or null is not used, and a null pointer in place
// of the whole means that none is. The search ends at the first limit that it reaches.
typedef struct FlankLimits {
    // How many moves to look ahead. Up to 10 no line is left out, unless `pruned` is set.
    int32_t depth;
    // How many of the best moves to score, in place of one. 64 scores them all.
    int32_t moves;
    // About how many positions to visit.
    int64_t nodes;
    // How long to search.
    double seconds;
    // If set, leaves out unlikely lines at any depth, which is much faster and a little less accurate.
    int32_t pruned;
    // If set, proves only win, draw or loss, which is faster than the margin.
    int32_t outcome_only;
    // Ends the search when it is requested.
    const struct FlankStop *stop;
    // Gets the result so far.
    FlankProgress progress;
    // Handed to `progress`.
    void *context;
} FlankLimits;

// What the rules say about a position.
typedef struct FlankFacts {
    // The bitboard of the squares that the side to move can play.
    uint64_t legal;
    // 1 if the only move is FLANK_PASS, and otherwise 0.
    int32_t must_pass;
    // 1 if neither side can move, and otherwise 0.
    int32_t is_over;
    // Black's lead if the game ends here. The winner gets the empty squares.
    int32_t black_lead;
    // The squares from a1 to h8 as X (black), O or -, a space, and the side to move.
    char text[68];
} FlankFacts;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.3.0". The text is never freed.
const char *flank_version(void);

// Starts an engine and stores its handle in `engine`. `options` may be null. Free the engine with
// `flank_engine_free`.
//
// # Safety
// The paths in `options` end in a zero byte.
int32_t flank_engine_new(const struct FlankOptions *options,
                         struct FlankEngine **engine,
                         struct FlankError *error);

// Frees an engine that no call is using. Null is allowed.
void flank_engine_free(struct FlankEngine *engine);

// Forgets earlier searches. With one thread and no time limit, the next result then depends only on
// its position and limits.
int32_t flank_engine_clear(const struct FlankEngine *engine, struct FlankError *error);

// Finds the best move and its score. With no depth, nodes or seconds in `limits`, it looks 12 moves
// ahead, and solves from 20 empty squares. A search that is stopped succeeds, with the best so far.
int32_t flank_search(const struct FlankEngine *engine,
                     const struct FlankPosition *position,
                     const struct FlankLimits *limits,
                     struct FlankResult *result,
                     struct FlankError *error);

// Proves the score of perfect play, which takes seconds at 24 empty squares and far longer from 30.
// If a stop or a limit ends it first, it fails with FLANK_STOPPED, so a success is always a proof.
int32_t flank_solve(const struct FlankEngine *engine,
                    const struct FlankPosition *position,
                    const struct FlankLimits *limits,
                    struct FlankResult *result,
                    struct FlankError *error);

// Chooses a square or FLANK_PASS at a `level` from 1, a beginner's opponent, to 20, which is full
// strength and plays from the book. `seed` decides the random choices, so vary it from move to move.
// With no depth, nodes or seconds in `limits`, it takes at most one second. It reports no progress.
int32_t flank_choose(const struct FlankEngine *engine,
                     const struct FlankPosition *position,
                     int32_t level,
                     uint64_t seed,
                     const struct FlankLimits *limits,
                     int32_t *square,
                     struct FlankError *error);

// Reads a position: 64 squares and the side to move, or the end of a game such as "f5d6c3", in any
// format that flank reads. Empty text gives the start of a game.
//
// # Safety
// `text` ends in a zero byte.
int32_t flank_position_parse(const char *text, struct FlankPosition *position, struct FlankError *error);

// Gives the legal moves, the state of the game and the position as text.
int32_t flank_position_facts(const struct FlankPosition *position,
                             struct FlankFacts *facts,
                             struct FlankError *error);

// Plays a square or FLANK_PASS, and changes `position` in place.
int32_t flank_position_play(struct FlankPosition *position, int32_t square, struct FlankError *error);

// Makes a stop that has not been requested. Free it with `flank_stop_free`.
struct FlankStop *flank_stop_new(void);

// Ends every search that was given `stop`. Call it from any thread, or from a progress callback.
int32_t flank_stop_request(const struct FlankStop *stop, struct FlankError *error);

// Frees a stop that no call is using. Null is allowed.
void flank_stop_free(struct FlankStop *stop);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FLANK_H */
