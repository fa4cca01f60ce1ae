#!/usr/bin/env bash
# Each allocation and each thread start of the command fails in turn, those of its libraries too. It
# then writes the right output, or exits with 1, says so and leaves no file.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS != *sanitize* ]] || skip "a sanitizer must be the first library"

# Not libtool's script, whose shell would fail too.
command=$ALNPLUG_BUILD_DIR/bin/.libs/alnplug
export LD_LIBRARY_PATH=$ALNPLUG_BUILD_DIR/lib/.libs:$LD_LIBRARY_PATH SCARCE_MARK=$scratch/failed

# in_turn VARIABLE ENDING ARGUMENTS...
in_turn() {
    local variable=$1 out=out.$2 number=0 status
    shift 2
    "$command" align -o "$out" "$@" 2>stderr
    mv "$out" expected
    touch failed
    while [[ -e failed ]]; do
        rm -f failed "$out"
        status=0
        timeout 20 env "$variable=$((++number))" LD_PRELOAD="$ALNPLUG_BUILD_DIR/tests/faults/.libs/scarcity.so" \
            "$command" align -o "$out" "$@" 2>stderr || status=$?
        cat stderr >>messages
        if [[ $status -eq 0 ]]; then
            cmp -s expected "$out" || fail "$variable=$number changed the output of $*"
        else
            [[ $status -eq 1 && $(tail -n 1 stderr) =~ ^alnplug:|memory && -z $(find . -name "$out*") ]] ||
                fail "$variable=$number gave exit $status, or left a file, with $*: $(cat stderr)"
        fi
    done
    [[ $number -gt 3 && $status -eq 0 ]] || fail "$variable made only $number runs of $*"
}

printf '>t\nCCGATTACAAGATTACACCGATTTACAGGA\n>u\nGATTACA\n' >t.fa
printf '@q\nGATTACAGATTACA\n+\nIIIIIIIIIIIIII\n@r\nTGTAATC\n+\nIIIIIII\n' | gzip >q.fq.gz
printf 'q\t14\t0\t14\t+\tt\t30\t2\t17\t14\t15\t60\n' >q.paf
awk 'BEGIN { for (i = 0; i < 20000; i++) printf ">r%d %0250d\nGATTACA\n", i, 0 }' >large.fa

in_turn SCARCE_BLOCK sam --gpu-plugin cpu -t 2 --min-score 3 t.fa q.fq.gz
in_turn SCARCE_BLOCK bam --gpu-plugin cpu -t 1 --candidates q.paf t.fa q.fq.gz
in_turn SCARCE_THREAD sam --gpu-plugin cpu -t 3 --paired large.fa large.fa
in_turn SCARCE_THREAD bam --gpu-plugin cpu -t 3 --min-score 3 t.fa q.fq.gz

grep -q 'the cpu plugin failed, so its work is tried once more: out of host memory' messages
if grep 'cpu takes over' messages; then fail "cpu takes over from itself"; fi
