#!/usr/bin/env bash
# An installed copy finds its plugins, and the examples build against it alone.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS != *sanitize* ]] || skip "a sanitized library needs a sanitized host"

use_installed_links
library=$(dirname "$(find "$scratch/root" -name libalnplug.so)")
unset ALNPLUG_PATH
export PKG_CONFIG_PATH=$library/pkgconfig LD_LIBRARY_PATH=$library
PATH=$(dirname "$(find "$scratch/root" -type f -name alnplug)"):$PATH
read -ra flags < <(pkg-config --define-prefix --cflags --libs alnplug)
needed= # a host finds the library by itself, unless that belongs in the system's own folder
[[ $library != "$scratch"/root/usr/lib* ]] || needed=$library
alnplug plugins | grep "$library/alnplug/ref.so" >/dev/null
for page in alnplug alnplug-bwa alnplug-minimap2; do
    [[ -n $(find "$scratch/root" -path "*/man1/$page.1") ]] || fail "$page has no man page"
done
for command in 'alnplug '{align,check,bench} alnplug-minimap2 'alnplug-bwa mem'; do
    command -v "${command%% *}" >/dev/null || continue
    sed 's/\\-/-/g' "$ALNPLUG_SOURCE/man/${command%% *}.1" >page
    pattern='--[A-Za-z][-A-Za-z0-9]*'
    [[ $command == 'alnplug '* ]] || pattern='--(gpu-[a-z]+|no-fallback)'
    $command --help >help 2>&1
    grep -oE -- "$pattern" help | grep -vx -- --help >options
    while read -r option; do grep -qwF -- "$option" page || fail "the man page of $command lacks $option"; done <options
done
while IFS=: read -r page link; do
    [[ -e $(dirname "$page")/$link ]] || fail "the installed ${page##*/} has a dead link to $link"
done < <(find "$scratch/root" -name '*.md' -exec grep -HoP '\]\(\K(?!https?:)[^)#]+' {} +)

cc -Wall -Wextra -Werror "$ALNPLUG_SOURCE/examples/seeds.c" "${flags[@]}" -o seeds
if command -v bwa >/dev/null; then
    simulate repeats 5000 900 0 1 | grep -v '>' | sed '1i>one' >genome.fa
    bwa index genome.fa 2>/dev/null
    simulate paired 3000 100 0.03 2 <genome.fa >reads.fq
    mapfile -t reads < <(sed -n 2~4p reads.fq)
    LD_LIBRARY_PATH=$needed ./seeds auto genome.fa "${reads[@]}" | awk '$4 > 20 { NF = 4 } { $1 = $1 } 1' >got
    bwa fastmap genome.fa reads.fq 2>/dev/null |
        awk '/^SQ/ { read++ } /^EM/ { $1 = read; gsub(/one:| \*/, ""); print }' >expected
    same expected got
fi

for compiler in "cc -x c" "c++ -x c++"; do
    command -v "${compiler%% *}" >/dev/null || continue
    $compiler -Wall -Wextra -Werror "$ALNPLUG_SOURCE/examples/host.c" "${flags[@]}" -o host
    $compiler -Wall -Wextra -Werror -O2 -shared -fPIC -pthread "$ALNPLUG_SOURCE/examples/plugin.c" "${flags[0]}" -o tiny.so
    for plugin in auto ./tiny.so; do
        LD_LIBRARY_PATH=$needed gives "score 7, target 2-17, 6M1D8M" ./host "$plugin" GATTACAGATTACA CCGATTACAAGATTACACC
    done
    alnplug check ./tiny.so --effort 1 --only local,newer-host
done

# The port of a tool that calls parasail prints what the tool does.
cc -Wall -Wextra -Werror "$ALNPLUG_SOURCE/examples/tool.c" -lparasail -o tool 2>/dev/null || exit 0
cc -Wall -Wextra -Werror -DALNPLUG "$ALNPLUG_SOURCE/examples/tool.c" -lparasail "${flags[@]}" -o ported
simulate repeats 9000 900 0 1 | grep -v '>' | sed '1i>one' | simulate windows 12000 60 0.05 2 3>windows.fq | sed -n '2~4{s/GAT/GNT/;p}' >reads
sed -n 2~4p windows.fq >windows
paste reads windows <(tac windows) <(rev windows) >lines
./tool <lines >expected
export LD_LIBRARY_PATH=$ALNPLUG_BUILD_DIR/tests/driver/.libs:$library
for plugin in $ALNPLUG_TEST_PLUGINS; do
    ./ported --gpu-plugin "$plugin" --gpu-always --gpu-verify --no-fallback <lines >got 2>stderr || fail "$(cat stderr)"
    same expected got
    ran_share 100
done
if has_plugin cuda; then
    STAND_IN_FAIL=LaunchKernel:1 ./ported --gpu-plugin cuda <lines >got 2>stderr
    same expected got
    grep -q 'so cpu takes over' stderr
fi
FAULT=neighbour ALNPLUG_PATH=$ALNPLUG_BUILD_DIR/tests/plugins/.libs \
    refuses 1 "the faulty plugin and the tool's own function differ" ./ported --gpu-plugin faulty --gpu-verify <lines
