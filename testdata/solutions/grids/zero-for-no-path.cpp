// Its table has 0 where there is no path.
// Verdict: WA on 1x2, 1 case, -f p1443
#define P1443
#define NO_PATH 0
#include "grid.h"
