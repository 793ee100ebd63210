# shellcheck shell=bash
# Ways to break the machine, each inside the test's own folder.

# A kernel that another test built would hide the damage.
build_every_kernel() { unset CLKIT_KERNEL_CACHE; }

# pocl_that STATEMENTS: the real PoCL, which runs them as it is loaded.
pocl_that() {
    build_every_kernel
    export OCL_ICD_VENDORS=$SCRATCH/vendors
    mkdir -p "$OCL_ICD_VENDORS"
    fill_in damaged-pocl.c "$1" | gcc -D_GNU_SOURCE -shared -fPIC -x c - -o "$OCL_ICD_VENDORS/pocl.so" \
        -Wl,--no-as-needed "-l:$(basename "$(cat /etc/OpenCL/vendors/pocl.icd)")"
    echo "$OCL_ICD_VENDORS/pocl.so" >"$OCL_ICD_VENDORS/pocl.icd"
    chmod -R a+rX "$OCL_ICD_VENDORS"
}

pocl_builds_nothing() { pocl_that 'setenv("POCL_EXTRA_BUILD_FLAGS", "-Dkernel=damaged", 1);'; }

pocl_crashes_in_programs() {
    pocl_that 'if (strcmp(program_invocation_short_name, "program") == 0) abort();'
}

# hwloc looks for /sys in a folder that has none, as it does under gVisor.
pocl_finds_no_topology() {
    pocl_that 'if (!getenv("HWLOC_SYNTHETIC")) setenv("HWLOC_FSROOT", getenv("OCL_ICD_VENDORS"), 1);'
}

# A grader with probes of its own, in $PROBES, which the test may damage.
copy_grader() {
    build_every_kernel
    PROBES=$SCRATCH/grader/probes
    mkdir "$SCRATCH/grader"
    cp "$CLKIT" "$SCRATCH/grader"
    cp -r "$ROOT/build/probes" "$PROBES"
    CLKIT=$SCRATCH/grader/clkit
}

# Its simulated runs end well, and write no event.
driver_that_watches_nothing() {
    copy_grader
    mv "$PROBES/driver" "$PROBES/real-driver"
    install -m 755 "$HELPER_FIXTURES/driver-without-events.sh" "$PROBES/driver"
}

# AddressSanitizer cannot reserve its shadow memory, so the grader itself must be the plain one.
starve_sanitizers() {
    printf '#!/bin/sh\nulimit -v 16000000\nexec "%s" "$@"\n' "$ROOT/build/clkit" >"$SCRATCH/starved"
    chmod +x "$SCRATCH/starved"
    CLKIT=$SCRATCH/starved
}
