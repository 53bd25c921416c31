/* `g++.exe` for Wine. It hands its arguments to `compiler.sh`, which runs the host's MinGW.
   Wine cannot wait for a host's program, so the script leaves its outcome in two files. */
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int argc, char **argv) {
    char base[MAX_PATH], path[MAX_PATH + 16];
    snprintf(base, sizeof base, "%s/compile-%lu-%lu", getenv("KNIGHT_WINE_WORK"),
             GetCurrentProcessId(), GetTickCount());

    snprintf(path, sizeof path, "%s.words", base);
    FILE *words = fopen(path, "wb");
    for (int index = 1; index < argc; index++) fprintf(words, "%s\n", argv[index]);
    fclose(words);
    _spawnl(_P_NOWAIT, getenv("KNIGHT_WINE_COMPILER"), "compiler.sh", base, NULL);

    snprintf(path, sizeof path, "%s.code", base);
    FILE *outcome;
    while (!(outcome = fopen(path, "r"))) Sleep(20);
    int code = 1;
    fscanf(outcome, "%d", &code);

    snprintf(path, sizeof path, "%s.log", base);
    FILE *log = fopen(path, "rb");
    for (int byte; (byte = fgetc(log)) != EOF;) fputc(byte, stderr);
    return code;
}
