// Reads the format `square`, or the one named by a macro, and prints what `moves` returns.
int main() {
    int count = 1 << 30, width, height, a, b, c, d;
#if defined(RECT)
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d %d %d %d %d %d", &width, &height, &a, &b, &c, &d) == 6)
        printf("%d\n", moves(width, height, a, b, c, d));
#elif defined(GRASSHOPPER)
    while (count-- && scanf("%d %d %d %d %d %d", &width, &height, &a, &b, &c, &d) == 6) {
        int found = moves(width, height, a - 1, b - 1, c - 1, d - 1);
        found < 0 ? puts("impossible") : printf("%d\n", found);
    }
#elif defined(MARATHON)
    if (count && scanf("%d %d %d %d %d %d", &width, &height, &a, &b, &c, &d) == 6)
        printf("%d\n", moves(width, height, a, b, c, d));
#else
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d %d %d %d %d", &width, &a, &b, &c, &d) == 5)
        printf("%d\n", moves(width, height = width, a, b, c, d));
#endif
}
