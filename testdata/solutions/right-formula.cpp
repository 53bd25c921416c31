// The closed form with its rules.
// Verdict: AC, -f marathon
#define MARATHON
#include "formula.h"
