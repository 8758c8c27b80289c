// Two levels play a game, and its last moves are solved.
//
//     cc play.c -I include -L lib -lflank_c -o play

#include <stdio.h>
#include <stdlib.h>

#include "flank.h"

static FlankError error;

static void check(int32_t status) {
    if (status != FLANK_OK) {
        fprintf(stderr, "flank: %s\n", error.message);
        exit(1);
    }
}

static void print_move(int32_t square) {
    if (square == FLANK_PASS) {
        printf("pass ");
    } else {
        printf("%c%d ", 'a' + square % 8, 1 + square / 8);
    }
}

static void show_progress(const FlankResult *so_far, void *context) {
    (void)context;
    printf("depth %u: %+.2f\n", (unsigned)so_far->depth, so_far->score);
}

int main(void) {
    FlankEngine *engine;
    FlankOptions options = {.threads = 1, .hash_mb = 16};
    check(flank_engine_new(&options, &engine, &error));

    FlankPosition position;
    FlankResult result;
    FlankLimits limits = {.depth = 4, .progress = show_progress};
    check(flank_position_parse("f5d6c3", &position, &error));
    check(flank_search(engine, &position, &limits, &result, &error));

    FlankFacts facts;
    check(flank_position_facts(&position, &facts, &error));
    for (int turn = 0; turn < 45 && !facts.is_over; turn++) {
        int32_t square, level = position.side == FLANK_BLACK ? 8 : 6;
        check(flank_choose(engine, &position, level, turn, NULL, &square, &error));
        check(flank_position_play(&position, square, &error));
        check(flank_position_facts(&position, &facts, &error));
        print_move(square);
    }

    check(flank_solve(engine, &position, NULL, &result, &error));
    printf("\n%s\nscores %+.0f by ", facts.text, result.score);
    for (uint32_t index = 0; index < result.line_length; index++) {
        print_move(result.line[index]);
    }
    printf("\n");

    flank_engine_free(engine);
    return 0;
}
