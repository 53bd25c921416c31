// A plain search, whose routes are not ours.
// Verdict: AC, -f route
#define ROUTE
#include "grid.h"
