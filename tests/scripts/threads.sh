#!/usr/bin/env bash
# The parts of the conformance suite and of the command in which threads meet. It is meant for TSan.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS == *sanitize=thread* ]] || skip "this build has no TSan"

for plugin in $ALNPLUG_TEST_PLUGINS; do
    [[ $plugin != ref ]] || ! is_brief || continue # its threads are those of cpu
    alnplug check "$plugin:threads=3" --effort "$(brief 0 1)" --only \
        search,bwa,out-of-order,any-ticket,busy,unpolled-work,many-threads,fini-in-flight,small-memory,cigar-blocks,registered-pools,timing
done

awk 'BEGIN { for (i = 0; i < 30000; i++) printf "@r%d %0200d\nGATTACAGAT\n+\nIIIIIIIIII\n", i, 0 }' >large.fq
head -n 4 large.fq >one.fq
for threads in 1 4; do
    alnplug align --gpu-plugin cpu -t "$threads" --timing --paired large.fq large.fq >"paired$threads.sam" 2>stderr || fail "$(cat stderr)"
    alnplug align --gpu-plugin cpu -t "$threads" --min-score 1 one.fq large.fq >"search$threads.sam" 2>stderr || fail "$(cat stderr)"
done
same paired1.sam paired4.sam
same search1.sam search4.sam
refuses 1 "no plugin is named" alnplug align --gpu-plugin absent -t 4 large.fq one.fq # while targets load
