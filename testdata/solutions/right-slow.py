# A right search that is too slow for a large batch, but not for one case.
# Verdict: AC, -f square
import sys

LEAPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


def moves(side, start, target):
    seen, front, made = {start}, {start}, 0
    while target not in front:
        near = {(x + a, y + b) for x, y in front for a, b in LEAPS}
        front = {(x, y) for x, y in near - seen if 0 <= x < side and 0 <= y < side}
        seen |= front
        made += 1
    return made


values = list(map(int, sys.stdin.read().split()))
for at in range(1, 5 * values[0], 5):
    side, a, b, c, d = values[at : at + 5]
    print(moves(side, (a, b), (c, d)))
