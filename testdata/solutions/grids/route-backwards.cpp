// It prints the route from the target.
// Verdict: WA on 5x5, 1 case, -f route
#define ROUTE
#define STEP (route.size() - 1 - at)
#include "grid.h"
