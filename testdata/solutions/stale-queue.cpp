// The queue still holds what the case before left in it.
// Verdict: WA on 4x4, 2 cases, -f square
#define NEW_QUEUE static Queue todo
#include "search.h"
