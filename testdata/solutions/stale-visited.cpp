// The visited array is never reset.
// Verdict: WA on 4x4, 2 cases, -f square
#define NEW_GRID static Grid steps(301, std::vector<int>(301, -1))
#include "search.h"
