/* Which lines of a matrix a traceback keeps. It needs them last first, and can compute each only
 * from the one before. So it keeps some on a stack, and computes those between them again. The
 * places follow Griewank's binomial rule, which takes the fewest passes for the room. */
#ifndef PAIRWISE_REPLAY_H
#define PAIRWISE_REPLAY_H

#include "runtime/util.h"

#define MOST_PASSES 6 /* over any line, however small the budget */

static inline int64_t replay_reach(int64_t room, int passes) {
    int64_t lines = 1;
    for (int i = 1; i <= passes; i++)
        lines = lines * (room + i) / i;
    return lines - 1;
}

/* The stack's room for so many lines: what is affordable, unless that takes too many passes. */
static inline int64_t replay_room(int64_t lines, int64_t affordable) {
    int64_t least = 0;
    while (replay_reach(least, MOST_PASSES) < lines)
        least++;
    return clamp64(affordable, least, lines);
}

/* How far to go before keeping a line, on the way to one that lies `distance` ahead. */
static inline int64_t replay_step(int64_t distance, int64_t room) {
    if (room >= distance || room <= 1)
        return room >= distance ? 1 : distance;
    int passes = 2;
    while (replay_reach(room, passes) < distance)
        passes++;
    return max64(distance - replay_reach(room - 1, passes), replay_reach(room, passes - 2) + 1);
}

#endif
