#!/usr/bin/env bats
# Libraries from Debian under clkit inspect. It is run by hand, after
#     sudo apt-get install python3-pyopencl libclblast-dev

setup() {
    HERE=$BATS_TEST_DIRNAME
    CLKIT=${CLKIT:-$HERE/../../../build/clkit}
    export XDG_CACHE_HOME="$BATS_TEST_TMPDIR/cache"
    cd "$BATS_TEST_TMPDIR" || return
}

# The ids of all diagnoses. The program's output goes to out.txt.
found_in() {
    "$CLKIT" inspect --format json -- "$@" 2>out.txt |
        jq -r '[.checks[].diagnoses[].id] | unique | join(" ")'
}

@test "PyOpenCL's arrays and reductions are right, also from its cache of binaries" {
    for _ in first cached; do
        [ "$(found_in /usr/bin/python3 "$HERE/arrays.py")" = "" ]
        grep -Fx "right on clkit simulator" out.txt
    done
}

@test "a mistake in a PyOpenCL kernel is found, with its line, also from that cache" {
    for _ in first cached; do
        run "$CLKIT" inspect -- /usr/bin/python3 "$HERE/arrays.py" wrong
        [[ $output == *out-of-range-write*"cells[get_global_id(0) + 1] = 0"* ]]
    done
}

@test "CLBlast multiplies matrices" {
    cc -g "$HERE/gemm.c" -lclblast -lOpenCL -o gemm
    [ "$(found_in ./gemm)" = "" ]
    grep -Fx right out.txt
}
