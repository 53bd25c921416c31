// A plain search.
// Verdict: AC, -f knightjump
#define KNIGHTJUMP
#include "grid.h"
