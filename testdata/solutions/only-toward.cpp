// Makes only the moves that end no farther from the target.
// Verdict: WA on 4x4, 1 case, -f square
#include <cstdlib>
#define IS_WORTH_A_VISIT (steps[a][b] < 0 && abs(a - tx) + abs(b - ty) <= abs(x - tx) + abs(y - ty))
#include "search.h"
