#include "options.h"

#ifdef MEM_F_XB
#define NEWER_HELP "  -u  -z FLOAT"
#else
#define NEWER_HELP ""
#endif

void mem_print_help(FILE *to) {
    (void)fprintf(
        to,
        "Usage: alnplug-bwa mem [OPTIONS] INDEX READS [MATES]\n\n"
        "Gives the SAM of bwa mem " BWA_RELEASE
        ", from an index made by bwa index. Its options mean\n"
        "the same; see man bwa. Every other command, such as index, is BWA's own.\n\n"
        "  Seeds and chains  -k INT  -r FLOAT  -y INT  -c INT  -D FLOAT  -W INT\n"
        "                    -s INT  -G INT  -N INT  -X FLOAT\n"
        "  Alignment         -w INT  -d INT  -A INT  -B INT  -O INT[,INT]  -E INT[,INT]\n"
        "                    -L INT[,INT]  -x pacbio|ont2d|intractg\n"
        "  Pairs             -p  -S  -P  -m INT  -U INT  -I MEAN[,DEVIATION[,MOST[,LEAST]]]\n"
        "  Output            -o FILE  -R LINE  -H LINE|FILE  -T INT  -h INT[,INT]  -Q INT\n"
        "                    -a  -C  -V  -Y  -M  -5  -q  -j" NEWER_HELP "\n"
        "  Running           -t INT  -K INT  -v INT  -1\n\n"
        "%s\n"
        "Example:\n  alnplug-bwa mem --gpu-plugin cuda -t 16 genome.fa r1.fq.gz r2.fq.gz > "
        "out.sam\n",
        alnplug_adapter_help());
}
