// Takes the coordinates to run 1..L.
// Verdict: WA on 4x4, 1 case, -f square
#define IS_ON_BOARD (1 <= a && a <= width && 1 <= b && b <= height)
#include "search.h"
