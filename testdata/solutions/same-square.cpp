// Looks for the target only after a move, so start = target is not 0.
// Verdict: WA on 4x4, 1 case, -f square
#define SAME_SQUARE
#include "search.h"
