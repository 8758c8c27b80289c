// Checks the library through its header, as a C program sees it.

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>

#include "flank.h"

enum { A1 = 0, D3 = 19, F5 = 37 };

// Black wipes White out in nine moves.
#define WIPEOUT "e6f4e3f6g5d6e7f5c5"
// The first 50 moves of a game.
#define ENDING "c4c3f5c5d3e2d2e3f2d6c2d1c7f4f3c1c6e1b5e6b4b3f1g1a2a6a5d7f7a3b6g3f6e7e8a1a4g4b2g5h4h3b1h5g6f8g8d8c8g7"

static FlankError error;
static FlankEngine *engine;
static FlankResult result;

#define OK(call) assert((call) == FLANK_OK && error.message[0] == 0)
#define FAILS(call, status, words) assert((call) == (status) && strstr(error.message, words))

static FlankPosition parsed(const char *text) {
    FlankPosition position;
    OK(flank_position_parse(text, &position, &error));
    return position;
}

static FlankFacts facts_of(FlankPosition position) {
    FlankFacts facts;
    OK(flank_position_facts(&position, &facts, &error));
    return facts;
}

// The mover's score by plain minimax.
static int minimax(FlankPosition position) {
    FlankFacts facts = facts_of(position);
    if (facts.is_over) return position.side == FLANK_BLACK ? facts.black_lead : -facts.black_lead;
    int best = -64;
    for (int square = 0; square <= FLANK_PASS; square++) {
        if (square == FLANK_PASS ? !facts.must_pass : !(facts.legal >> square & 1)) continue;
        FlankPosition after = position;
        OK(flank_position_play(&after, square, &error));
        int score = -minimax(after);
        best = score > best ? score : best;
    }
    return best;
}

static void positions_are_text_or_bitboards(void) {
    FlankPosition position = {.black = 1ull << 28 | 1ull << 35, .white = 1ull << 27 | 1ull << 36};
    assert(strcmp(facts_of(position).text, facts_of(parsed("")).text) == 0);
    assert(facts_of(position).legal == (1ull << 19 | 1ull << 26 | 1ull << 37 | 1ull << 44));
    OK(flank_position_play(&position, F5, &error));
    FlankPosition again = parsed(facts_of(position).text), played = parsed("F5");
    assert(again.black == played.black && again.white == played.white && again.side == FLANK_WHITE);
    assert(facts_of(parsed(WIPEOUT)).is_over && facts_of(parsed(WIPEOUT)).black_lead == 64);
}

static void a_solve_is_the_minimax_of_every_move(void) {
    FlankPosition position = parsed(ENDING "a7a8h8");
    FlankLimits limits = {.moves = 64};
    OK(flank_solve(engine, &position, &limits, &result, &error));
    assert(result.certainty == FLANK_EXACT && result.score == minimax(position));
    assert(facts_of(position).legal != 0);
    for (int square = 0; square < 64; square++) {
        FlankPosition after = position;
        int is_legal = flank_position_play(&after, square, NULL) == FLANK_OK;
        assert(is_legal ? result.scores[square] == -minimax(after) : isnan(result.scores[square]));
    }
    int black_lead = position.side == FLANK_BLACK ? result.score : -result.score;
    for (uint32_t index = 0; index < result.line_length; index++) {
        OK(flank_position_play(&position, result.line[index], &error));
    }
    assert(facts_of(position).is_over && facts_of(position).black_lead == black_lead);

    OK(flank_solve(engine, &position, NULL, &result, &error));
    assert(result.best == FLANK_NO_MOVE && result.line_length == 0);
}

static void a_side_with_no_square_passes(void) {
    FlankPosition position = {.black = 1ull << 1, .white = 1ull << 0};
    int32_t square;
    assert(facts_of(position).must_pass);
    OK(flank_choose(engine, &position, 5, 0, NULL, &square, &error));
    OK(flank_solve(engine, &position, NULL, &result, &error));
    assert(square == FLANK_PASS && result.best == FLANK_PASS && result.score == -64);
}

static void count_and_call_back_in(const FlankResult *so_far, void *calls) {
    assert(so_far->best >= 0);
    FAILS(flank_engine_clear(engine, &error), FLANK_BUSY, "busy");
    ++*(int *)calls;
}

static void a_search_reports_and_repeats(void) {
    FlankPosition position = parsed("f5d6c3");
    int calls = 0;
    FlankLimits limits = {.depth = 4, .progress = count_and_call_back_in, .context = &calls};
    OK(flank_engine_clear(engine, &error));
    OK(flank_search(engine, &position, &limits, &result, &error));
    assert(calls > 0 && result.depth == 4 && result.certainty == FLANK_ESTIMATE);
    uint64_t nodes = result.nodes;
    OK(flank_engine_clear(engine, &error));
    OK(flank_search(engine, &position, &limits, &result, &error));
    assert(result.nodes == nodes);
}

static sem_t searching;

static void say_searching(const FlankResult *so_far, void *context) {
    (void)so_far, (void)context;
    sem_post(&searching);
}

static void *stop_once_searching(void *stop) {
    sem_wait(&searching);
    assert(flank_stop_request(stop, NULL) == FLANK_OK);
    return NULL;
}

// Nothing else could end these searches.
static void another_thread_stops_a_search(void) {
    FlankPosition position = parsed("");
    FlankStop *stop = flank_stop_new();
    FlankLimits limits = {.depth = 60, .stop = stop, .progress = say_searching};
    pthread_t thread;
    sem_init(&searching, 0, 0);
    assert(pthread_create(&thread, NULL, stop_once_searching, stop) == 0);
    OK(flank_search(engine, &position, &limits, &result, &error));
    assert(facts_of(position).legal >> result.best & 1);
    pthread_join(thread, NULL);

    FAILS(flank_solve(engine, &position, &limits, &result, &error), FLANK_STOPPED, "before it had proved");
    flank_stop_free(stop);
    limits = (FlankLimits){.nodes = 1000};
    FAILS(flank_solve(engine, &position, &limits, &result, &error), FLANK_STOPPED, "before it had proved");
}

static void *search_and_solve(void *unused) {
    FlankPosition opening = parsed("f5d6"), ending = parsed(ENDING);
    OK(flank_search(engine, &opening, &(FlankLimits){.depth = 8, .pruned = 1}, &result, &error));
    OK(flank_solve(engine, &ending, NULL, &result, &error));
    return unused;
}

// The threads of phones and of other languages' runtimes have small stacks.
static void a_search_fits_a_small_stack(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    assert(pthread_create(&thread, &attributes, search_and_solve, NULL) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void the_seed_decides_a_levels_move(void) {
    FlankPosition position = parsed("f5d6c3d3c4");
    uint64_t chosen = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        int32_t square, again;
        OK(flank_choose(engine, &position, 1, seed, NULL, &square, &error));
        OK(flank_choose(engine, &position, 1, seed, NULL, &again, &error));
        assert(square == again);
        chosen |= 1ull << square;
    }
    assert((chosen & ~facts_of(position).legal) == 0 && (chosen & (chosen - 1)) != 0);
}

static void bad_arguments_are_errors(void) {
    FlankPosition start = parsed(""), over = parsed(WIPEOUT), kept = start;
    FlankEngine *none = NULL;
    FlankFacts facts;
    int32_t square;

    FAILS(flank_position_parse(NULL, &kept, &error), FLANK_BAD_ARGUMENT, "text is null");
    FAILS(flank_position_parse("f5", NULL, &error), FLANK_BAD_ARGUMENT, "position is null");
    FAILS(flank_position_parse("f5\xff", &kept, &error), FLANK_BAD_ARGUMENT, "UTF-8");
    FAILS(flank_position_parse("f5a1", &kept, &error), FLANK_BAD_POSITION, "a1");
    FAILS(flank_position_play(&kept, A1, &error), FLANK_ILLEGAL_MOVE, "d3");
    FAILS(flank_position_play(&kept, FLANK_PASS, &error), FLANK_ILLEGAL_MOVE, "pass");
    FAILS(flank_position_play(&kept, -1, &error), FLANK_BAD_ARGUMENT, "-1");
    FAILS(flank_position_play(NULL, D3, &error), FLANK_BAD_ARGUMENT, "position is null");
    assert(kept.black == start.black && kept.white == start.white && kept.side == start.side);
    FAILS(flank_position_facts(&start, NULL, &error), FLANK_BAD_ARGUMENT, "facts is null");
    FAILS(flank_position_facts(&(FlankPosition){1, 1, 0}, &facts, &error), FLANK_BAD_POSITION, "a1");
    FAILS(flank_position_facts(&(FlankPosition){1, 2, 7}, &facts, &error), FLANK_BAD_POSITION, "side is 7");

    FAILS(flank_engine_new(NULL, NULL, &error), FLANK_BAD_ARGUMENT, "engine is null");
    FAILS(flank_engine_new(&(FlankOptions){.threads = -1}, &none, &error), FLANK_BAD_ARGUMENT, "threads");
    FAILS(flank_engine_new(&(FlankOptions){.threads = 5000}, &none, &error), FLANK_BAD_ARGUMENT, "threads");
    FAILS(flank_engine_new(&(FlankOptions){.weights = "no.bin"}, &none, &error), FLANK_BAD_FILE, "no.bin");
    FAILS(flank_engine_new(&(FlankOptions){.book = "no.book"}, &none, &error), FLANK_BAD_FILE, "no.book");
    char long_path[2000] = {0};
    memset(long_path, 'a', sizeof long_path - 1);
    FAILS(flank_engine_new(&(FlankOptions){.book = long_path}, &none, &error), FLANK_BAD_FILE, "aaa");
    assert(strlen(error.message) == sizeof error.message - 1 && none == NULL);

    FAILS(flank_engine_clear(NULL, &error), FLANK_BAD_ARGUMENT, "engine is null");
    FAILS(flank_stop_request(NULL, &error), FLANK_BAD_ARGUMENT, "stop is null");
    FAILS(flank_search(NULL, &start, NULL, &result, &error), FLANK_BAD_ARGUMENT, "engine is null");
    FAILS(flank_search(engine, NULL, NULL, &result, &error), FLANK_BAD_ARGUMENT, "position is null");
    FAILS(flank_solve(engine, &start, NULL, NULL, &error), FLANK_BAD_ARGUMENT, "result is null");
    FlankLimits bad[] = {{.depth = -1}, {.moves = -1}, {.nodes = -1}, {.seconds = -1}, {.seconds = NAN}};
    for (size_t index = 0; index < sizeof bad / sizeof *bad; index++) {
        FAILS(flank_search(engine, &start, &bad[index], &result, &error), FLANK_BAD_ARGUMENT, " is ");
    }
    FAILS(flank_choose(engine, &start, 257, 0, NULL, &square, &error), FLANK_BAD_ARGUMENT, "1 to 20");
    FAILS(flank_choose(engine, &start, 1, 0, NULL, NULL, &error), FLANK_BAD_ARGUMENT, "square is null");
    FAILS(flank_choose(engine, &over, 1, 0, NULL, &square, &error), FLANK_ILLEGAL_MOVE, "over");
    flank_engine_free(NULL);
    flank_stop_free(NULL);
}

static void the_largest_limits_are_no_limits(void) {
    FlankPosition position = parsed(ENDING);
    FlankLimits limits = {.depth = INT32_MAX, .moves = INT32_MAX, .nodes = INT64_MAX, .seconds = 1e19};
    OK(flank_solve(engine, &position, &limits, &result, &error));
}

int main(void) {
    OK(flank_engine_new(&(FlankOptions){.threads = 1, .hash_mb = 4}, &engine, &error));
    positions_are_text_or_bitboards();
    a_solve_is_the_minimax_of_every_move();
    a_side_with_no_square_passes();
    a_search_reports_and_repeats();
    another_thread_stops_a_search();
    a_search_fits_a_small_stack();
    the_seed_decides_a_levels_move();
    bad_arguments_are_errors();
    the_largest_limits_are_no_limits();
    flank_engine_free(engine);
    printf("flank %s passes\n", flank_version());
    return 0;
}
