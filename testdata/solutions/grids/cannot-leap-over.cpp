// It takes a block beside the knight to stop it.
// Verdict: WA on 3x3, 1 case, -f knightjump
#define KNIGHTJUMP
#define MAY_LAND (rows[y + dy][x + dx] != '#' && rows[y + dy / 2][x + dx / 2] != '#')
#include "grid.h"
