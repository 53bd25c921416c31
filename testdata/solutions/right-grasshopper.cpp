// The same search, on boards that may have no path.
// Verdict: AC, -f grasshopper
#define GRASSHOPPER
#include "search.h"
