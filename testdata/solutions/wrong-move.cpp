// One entry of the move table has the wrong sign.
// Verdict: WA on 4x4, 1 case, -f square
#define DY {2, 1, -1, -2, -2, -1, 1, -2}
#include "search.h"
