// A plain breadth-first search.
// Verdict: AC, -f square
#include "search.h"
