// A plain search, with its columns padded.
// Verdict: AC, -f p1443
#define P1443
#include "grid.h"
