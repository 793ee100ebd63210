#!/usr/bin/env bats
# A lab whose `files` names several C files, headers and kernel files.

load ../helpers/grader

# The template's lab, with its launch in step.c, its kernel in step.cl, and a header for both.
split_lab() {
    export CLKIT_COURSE=$PWD
    mkdir labs
    clkit 0 new-lab 18-split
    local s=solutions/18-split
    rm "$s"/mistakes/* "$s"/alternatives/*
    printf '#define FIRST 0\n' >"$s/both.h"
    { echo '#include "both.h"' && cat "$s/kernel.cl"; } >"$s/step.cl"
    echo '#include "step.cl"' >"$s/kernel.cl"
    { echo '#include "both.h"' && sed 's/^void run_kernel/void step/' "$s/host.c"; } >"$s/step.c"
    cat >"$s/host.c" <<'END'
#include "host.h"
void step(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint n);
void run_kernel(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint n)
{
    step(session, in + 0, out, n);
}
END
    sed -i 's/^files = .*/files = host.c step.c both.h kernel.cl step.cl/' labs/18-split/lab.ini
    clkit 0 audit --write-starters 18
    cp -r "$s" work
}

@test "mistakes in further files are told with their own file and line" {
    split_lab
    sed -i 's/if (i < n)/if (i <= n)/' work/step.cl
    sed -i '/clReleaseMemObject(result)/d' work/step.c
    clkit 1 check 18 --from work --all
    says "step.cl:$(line_of work/step.cl 'out[i] =')"
    says "step.c:$(line_of work/step.c 'clCreateBuffer(')"
}

@test "a further file that is missing or does not compile is named" {
    split_lab
    rm work/step.c
    echo 'no such thing;' >>work/step.cl
    clkit 1 check 18 --from work --all
    says 'The submission has no step.c.'
    says 'step.cl does not compile'
    never_says 'host.c does not compile'
}

@test "a header that the lab names is the student's, and reset restores it" {
    split_lab
    cp work/*.c work/*.cl labs/18-split
    echo '#error mine' >labs/18-split/both.h
    clkit 1 check 18 --all
    says 'both.h:1'
    clkit 0 reset 18
    cmp work/both.h labs/18-split/both.h
}

@test "a patch to step.cl is not taken for one to step.c" {
    split_lab
    sed -i 's/if (i < n)/if (i <= n)/' work/step.cl
    rm work/host.c work/kernel.cl
    scripts/make-patch.sh solutions/18-split work 'One too far.' out-of-range-write \
        >solutions/18-split/mistakes/far.patch
    clkit 0 audit --quick --only far 18
}

@test "names that cannot be files of a lab are refused with the reason" {
    split_lab
    local pair
    for pair in 'host.c main.c:keeps for itself' 'host.c step.cl:needs kernel.cl' \
        'host.c a/b.c:no folder' 'host.c host.c:stands twice' 'host.c x.py:must end in'; do
        sed -i "s,^files = .*,files = ${pair%:*}," labs/18-split/lab.ini
        clkit 2 check 18
        says "${pair#*:}"
    done
}

@test "a larger budget lets the simulator see a mistake after 2000 launches" {
    split_lab
    edit work/step.c 's/^    size_t local;/&\n    const size_t one = 1; const cl_uint more = n + 1;\
    for (int k = 0; k < 2000; k++) OCL_CHECK(clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, \&one, \&one, 0, NULL, NULL));\
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof more, \&more));/'
    clkit 1 check 18 --from work --case n1 --all
    never_says out-of-range
    edit labs/18-split/lab.ini 's/^files = .*/&\nbudget = 2/'
    clkit 1 check 18 --from work --case n1 --all
    says out-of-range
}
