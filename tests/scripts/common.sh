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

# same FILE FILE, apart from @PG.
same() { cmp <(grep -v '^@PG' "$1") <(grep -v '^@PG' "$2") || fail "$1 and $2 differ"; }

# ran_share PERCENT: the closing line in stderr says that the plugin ran at least so many of the cells.
ran_share() {
    local share
    share=$(sed -n 's/.* calls and \([0-9]*\)\.[0-9]% of [0-9]* cells.*/\1/p' stderr)
    [[ -n $share && $share -ge $1 ]] || fail "the plugin ran less than $1% of the cells: $(tail -n 1 stderr)"
}

# Tests on real reads take a sample of this many units.
export scale=${ALNPLUG_TEST_SCALE:-1}
need_real_reads() { [[ -n ${ALNPLUG_TEST_DATA-} ]] || skip "ALNPLUG_TEST_DATA is not set"; }

# fastq NAME COUNT and fasta NAME [COUNT]: the first records of a real set.
fastq() { gzip -dc "$ALNPLUG_TEST_DATA/reads/$1.fq.gz" | sed -n "1,$((4 * $2))p"; }
fasta() { gzip -dc "$ALNPLUG_TEST_DATA/reads/$1.fa.gz" | awk -v most="${2:-99999}" '/^>/ { count++ } count <= most'; }
