#!/usr/bin/env bats
# What clkit grade writes beside the records: pages, the closing lines and the similarity tree.

load ../helpers/grader

TREE=out/similarity/2-on-device

# Every file, with what would change if it were written again.
stamps() { find out -type f ! -name .lock -printf '%p %i %T@\n' | sort; }

@test "the closing lines name the index and whoever needs review, and a second run writes nothing" {
    use_tiny_course
    host_that class/one ''
    host_that class/two ''
    clkit 0 grade class --lab 1 --out out
    says "Open out/index.html"
    never_says "review"
    grep -q '<b>100</b>/100' out/students/one/1-on-host.html
    stamps >before
    clkit 0 grade class --lab 1 --out out
    stamps | diff before -

    edit out/students/two/1-on-host/handin.json 's/"student":/"review": "Two hosts.", &/'
    clkit 0 grade --lab 1 --out out
    says "1 submission is flagged for review and got no score: two, 1-on-host: Two hosts."
    never_says "could not be graded"
    grep -qx 'two,two,1-on-host,,100,review,,,,Two hosts.' out/grades.csv
    grep -q "Two hosts." out/students/two/1-on-host.txt
}

@test "the similarity tree holds the cleaned code and the starter, and drops what is stale" {
    use_tiny_course
    host_that "$DEVICE_LAB/.starter" '// to do'
    host_that 'class/a, b' 'no such thing'
    cp -r 'class/a, b' class/gone
    cp -r 'class/a, b' class/emptied
    printf '\357\273\277no kernel\r\n' >'class/a, b/kernel.cl'
    clkit 0 grade class --lab 2 --out out
    [ "$(cat "$TREE/students/a, b/kernel.cl.c")" = 'no kernel' ]
    cmp "$DEVICE_LAB/.starter/host.c" "$TREE/starter/host.c"
    grep -q '// to do' "$TREE/starter.c"
    [ "$(grep -c 'no kernel\|void twice' "$TREE/joined/a, b.c")" -eq 2 ]
    grep -qF '"joined/a, b.c","a, b",' "$TREE/info.csv"
    [ "$(wc -l <"$TREE/info.csv")" -eq 4 ]

    rm -r 'class/a, b/kernel.cl' class/emptied/host.c class/gone out/students/gone
    clkit 0 grade class --lab 2 --out out
    [ "$(cd "$TREE" && find students joined -mindepth 1 | LC_ALL=C sort | tr '\n' :)" = \
        'joined/a, b.c:students/a, b:students/a, b/host.c:' ]
    [ "$(grep -c 'no kernel' "$TREE/joined/a, b.c")" -eq 0 ]
    [ "$(wc -l <"$TREE/info.csv")" -eq 2 ]
}

@test "someone else's similarity folder is left alone" {
    use_tiny_course
    mkdir -p class/one "$TREE/students/mine"
    clkit 2 grade class --lab 1 --out out
    says "holds 'similarity'"
    [ -d "$TREE/students/mine" ]
}
