#!/usr/bin/env bash
# What was built from the headers of each released ABI works with this build.
source "$(dirname "$0")/common.sh"
library=$ALNPLUG_BUILD_DIR/lib/.libs
read -ra flags <<<"$CFLAGS -std=c11 -Wall -Wextra -Werror -pthread"

for frozen in "$ALNPLUG_SOURCE"/tests/abi/*/; do
    for headers in "$frozen" "$ALNPLUG_SOURCE/include"; do
        cc "${flags[@]}" -Wpadded -I "$headers" -fsyntax-only "$frozen/layout.c"
        cc "${flags[@]}" -Wno-missing-field-initializers -I "$headers" -fsyntax-only "$frozen/host.c"
    done
    cc "${flags[@]}" -I "$frozen" "$frozen/host.c" -L "$library" -Wl,-rpath,"$library" -lalnplug -o host
    for plugin in $ALNPLUG_TEST_PLUGINS; do
        ./host "$plugin"
    done
    cc "${flags[@]}" -I "$frozen" -shared -fPIC "$ALNPLUG_SOURCE/examples/plugin.c" -o old.so
    alnplug check ./old.so --effort 1 >check.log || fail "$(cat check.log)"
done

for header in "$ALNPLUG_SOURCE"/include/alnplug/*.h; do
    for compiler in "cc -x c -std=c99" "c++ -x c++ -std=c++98"; do
        command -v "${compiler%% *}" >/dev/null || continue
        $compiler -pedantic -Wall -Wextra -Werror -I "$ALNPLUG_SOURCE/include" -fsyntax-only "$header"
    done
done
