# shellcheck shell=bash
# What the test scripts share. `make check` sets ALNPLUG_SOURCE, ALNPLUG_TEST_PLUGINS and the paths.
set -euo pipefail
export LC_ALL=C
# Up to GCC 13, the leak check now and then crashes on a loaded library's thread-local data.
export ASAN_OPTIONS=intercept_tls_get_addr=0:${ASAN_OPTIONS-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "FAIL: ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
set -E
cd "$scratch"

fail() {
    echo "FAIL: line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

has_plugin() { [[ " $ALNPLUG_TEST_PLUGINS " == *" $1 "* ]]; }

is_brief() { [[ -n ${ALNPLUG_TEST_BRIEF-} ]]; }

# brief A B: A if ALNPLUG_TEST_BRIEF asks for smaller samples, and else B.
brief() { if is_brief; then echo "$1"; else echo "$2"; fi; }

# gives EXPECTED COMMAND...: the output, with spaces for tabs.
gives() {
    local expected=$1 got
    shift
    got=$("$@" 2>stderr | tr '\t' ' ') || fail "$* failed: $(cat stderr)"
    [[ $got == "$expected" ]] || fail "$* gave"$'\n'"$got"$'\n'"and not"$'\n'"$expected"
}

# refuses CODE TEXT COMMAND...: the exit code, and a part of the message.
refuses() {
    local code=$1 text=$2 status=0
    shift 2
    "$@" >stdout 2>stderr || status=$?
    [[ $status -eq $code ]] || fail "$* exited with $status, not $code: $(cat stderr)"
    grep -qF -- "$text" stderr || fail "$* did not say '$text', but: $(cat stderr)"
}

# same FILE FILE, apart from @PG. Both must be regular files, with more than that in them.
same() {
    [[ -f $1 && -f $2 ]] || fail "$1 or $2 is no file"
    grep -qv '^@PG' "$1" || fail "$1 is empty"
    cmp <(grep -v '^@PG' "$1") <(grep -v '^@PG' "$2") || fail "$1 and $2 differ"
}

# has_isa NAME: whether the cpu plugin runs with it here. Any other outcome fails the test.
has_isa() {
    local status=0
    alnplug bench --gpu-plugin "cpu:isa=$1" --pairs 1 >stdout 2>stderr || status=$?
    [[ $status -ne 0 ]] || { grep -q "CPU, $1" stdout && return; }
    if [[ $status -ne 1 ]] || ! grep -qE 'this processor has no|expected one of' stderr; then
        fail "the probe of $1 exited with $status: $(cat stderr)"
    fi
    return 1
}

# stock bwa|minimap2: the path of a stock build of the release that ours has.
stock() {
    local built=${ALNPLUG_BUILD_DIR-}/$1
    if [[ -x $built/$1 && $(<"$built.source") != *STOCK_BWA* ]]; then
        echo "$built/$1"
    else
        command -v "$1"
    fi
}

# Installs the build in the scratch folder, and puts its links named bwa and minimap2 on the PATH.
use_installed_links() {
    MAKEFLAGS='' flock "$ALNPLUG_BUILD_DIR/Makefile" make -s -C "$ALNPLUG_BUILD_DIR" install DESTDIR="$scratch/root" >install.log 2>&1
    PATH=$(find "$scratch/root" -path '*/alnplug/bin'):$PATH
    LD_LIBRARY_PATH=$(dirname "$(find "$scratch/root" -name libalnplug.so)")
}

# ran_share PERCENT: the closing line in stderr says that the plugin ran at least so many of the cells.
ran_share() {
    local share
    share=$(sed -n 's/.* calls and \([0-9]*\)\.[0-9]% of [0-9]* cells.*/\1/p' stderr)
    [[ -n $share && $share -ge $1 ]] || fail "the plugin ran less than $1% of the cells: $(tail -n 1 stderr)"
}

# Tests on reads take a sample of this many units.
export scale=${ALNPLUG_TEST_SCALE:-1}
has_real_reads() { [[ -n ${ALNPLUG_TEST_DATA-} ]]; }

# simulated NAME COUNT: what stands in for a real set, with at least so many records if they are reads.
simulated() {
    local mate=${1##*_}
    case $1 in
    bee_virus_ref) cat "$ALNPLUG_SOURCE/examples/data/viruses.fa" ;;
    human_illumina_ref) simulate genome 12000 0 0 1 ;;
    human_hifi_ref) simulate genome 200000 0 0 2 ;;
    ecoli_k12_ref) simulate genome 300000 0 0 3 ;;
    sirv_ref) simulate genome 100000 0 0 4 ;;
    *_illumina_[12])
        simulated "${1%_[12]}_ref" | simulate paired $((310 * $2)) 150 0.02 5 | awk -v mate="$mate" 'int((NR - 1) / 4) % 2 + 1 == mate'
        ;;
    bee_virus_illumina_ref) simulated bee_virus_ref ;;
    human_hifi) simulated human_hifi_ref | simulate long $((30000 * $2)) 15000 0.005 6 ;;
    ecoli_pacbio_clr) simulated ecoli_k12_ref | simulate long $((30000 * $2)) 6000 0.13 7 ;;
    sirv_ont_cdna) simulated sirv_ref | simulate spliced $((3000 * $2)) 120 0.04 8 ;;
    *) fail "nothing stands in for $1" ;;
    esac
}

# records NAME SUFFIX COUNT
records() {
    if has_real_reads; then gzip -dc "$ALNPLUG_TEST_DATA/reads/$1.$2.gz"; else simulated "$1" "$3"; fi
}

# fastq NAME COUNT and fasta NAME [COUNT]: the first records of a set.
fastq() { records "$1" fq "$2" | sed -n "1,$((4 * $2))p"; }
fasta() { records "$1" fa 0 | awk -v most="${2:-99999}" '/^>/ { count++ } count <= most'; }
