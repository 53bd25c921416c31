#!/usr/bin/env bash
# The host's half of compiler.c: BASE.words in; BASE.log and BASE.code out.
base=$1
mapfile -t words < <(sed -E "s|\\\\|/|g; s|^(-I)?Z:|\1|; s|^(-I)?C:|\1$WINEPREFIX/drive_c|" "$base.words")
x86_64-w64-mingw32-g++-posix -static "${words[@]}" > "$base.log" 2>&1
echo $? > "$base.partial"
mv "$base.partial" "$base.code"
