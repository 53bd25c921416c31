// 60 MB, which four idle children share.
// Verdict: AC
// Flags: --memory-limit 128MiB
#include <cstring>
#include <unistd.h>
#include "square.h"

void* volatile kept;

int main() {
    memset(kept = malloc(60000000), 1, 60000000);
    for (int child = 0; child < 4; child++)
        if (fork() == 0) _exit(sleep(5));
    usleep(150000);
    for (int i = 0, count = read_count(); i < count; i++) {
        printf("%d\n", answer_next());
    }
}
