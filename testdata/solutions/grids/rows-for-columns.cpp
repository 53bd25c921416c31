// It looks for blocks with the row and the column mixed.
// Verdict: WA on 3x3, 1 case, -f knightjump
#define KNIGHTJUMP
#define MAY_LAND (rows[x + dx][y + dy] != '#')
#include "grid.h"
