#!/usr/bin/env bats
# What clkit check prints without --all, and the places that it gives.

load ../helpers/grader

# A kernel that writes past its buffer on line 4, and no host.
two_mistakes() {
    use_tiny_course
    answer 2-on-device mine
    edit mine/kernel.cl '4s/.*/\ty[i + 1] = 2 * x[0];/'
    rm mine/host.c
}

@test "the first cause is told in full, another is named, and --all or a CI job tells both" {
    two_mistakes
    clkit 1 check 2 --from mine --seed 7
    [[ ${lines[1]} == FAIL* ]]
    [ "$(grep -c 'Why:' <<<"$output")" -eq 1 ]
    [ "$(grep -c '^SKIP' <<<"$output")" -le 1 ]
    says "Also "
    says out-of-range-write
    says missing-file
    says "--seed 7 --all"
    clkit 1 check 2 --from mine --seed 7 --all
    [ "$(grep -c 'Why:' <<<"$output")" -ge 2 ]
    whole=$output
    GITLAB_CI=true clkit 1 check 2 --from mine --seed 7
    [ "$output" = "$whole" ]
}

@test "a place has a column, and a path from the folder where the command ran" {
    two_mistakes
    clkit 1 check 2 --from mine --all
    says " mine/kernel.cl:4:11: out-of-range-write"
    clkit 1 check 2 --from mine --format github
    says "mine/kernel.cl,line=4,col=11,"
    mkdir elsewhere
    cd elsewhere
    clkit 1 check 2 --from ../mine --all
    says " $(realpath ../mine)/kernel.cl:4:11: "
    cd ../mine
    mv kernel.cl Kernel.CL
    clkit 1 check 2 --from . --all
    says " Kernel.CL:4:11: "
}

@test "a compiler's column counts a tab as one" {
    use_tiny_course
    host_that mine ''
    edit mine/host.c '7s/.*/\t\tmissing = 1;/'
    clkit 1 check 1 --from mine
    says " mine/host.c:7:3: host-compile-error"
    says "| mine/host.c:7:3: error:"
}

@test "the audit refuses a mistake whose feedback is over 40 lines" {
    use_tiny_course
    mistakes=$CLKIT_COURSE/solutions/1-on-host/mistakes
    mkdir "$mistakes" a b
    answer 1-on-host a
    answer 1-on-host b
    edit b/host.c 's/2 \*/3 */'
    { printf 'Diagnosis: wrong-values\n\n' && { diff -u a/host.c b/host.c || true; }; } >"$mistakes/triple.patch"
    clkit 0 audit 1 --quick --only triple
    printf '\n[diagnosis wrong-values]\nwhy = They differ.\ntry = Look again.\n' >>"$HOST_LAB/lab.ini"
    printf '    and again, at every line of the file, from its start to its end,\n%.0s' {1..40} >>"$HOST_LAB/lab.ini"
    clkit 1 audit 1 --quick --only triple
    matches "its feedback takes [0-9]+ lines, and should fit in 40"
}
