#!/usr/bin/env bats
# Images as arguments, pictures of a wrong output, and `make picture`, all through lab 14.

load ../helpers/grader

LAB=14-images

# A course of that lab alone, so that nothing is written in the checkout.
use_own_course() {
    export CLKIT_COURSE="$SCRATCH/my course"
    mkdir -p "$CLKIT_COURSE/labs" "$CLKIT_COURSE/solutions"
    cp -R "$ROOT/labs/$LAB" "$CLKIT_COURSE/labs"
    cp -R "$ROOT/solutions/$LAB" "$CLKIT_COURSE/solutions"
    cp -R "$ROOT/common" "$ROOT/harness" "$CLKIT_COURSE"
    PICTURES=$CLKIT_COURSE/build/pictures/$LAB
    BUILT=$CLKIT_COURSE/build/labs/$LAB
}

# Leaves only the kernel `edges`, which needs no PoCL.
keep_only_edges() {
    printf '%s\n' '[lab]' 'format = 1' 'title = Edges' 'files = host.c kernel.cl' \
        '[kernel edges]' "$@" \
        '[check outputs]' 'kind = kernel-output' 'kernel = edges' 'points = 60' \
        '[check safety]' 'kind = kernel-safety' 'kernel = edges' 'points = 40' \
        '[diagnosis wrong-address-mode]' 'why = Zeros.' 'try = Look.' \
        '[diagnosis unsigned-slope]' 'why = Wraps.' 'try = Look.' \
        '[diagnosis strength-rounded]' 'why = Rounds.' 'try = Look.' \
        >"$CLKIT_COURSE/labs/$LAB/lab.ini"
}

lab_make() {
    run make -s -C "$CLKIT_COURSE/labs/$LAB" SOURCE="../../solutions/$LAB" "$@"
}

# The width and height in a PNG file's header.
size_of() {
    od -An -tu4 --endian=big -j16 -N8 "$1" | xargs
}

@test "a wrong picture is written as files and kept in the record, until it is mended" {
    use_own_course
    keep_only_edges 'case tiny = width=1 height=1' 'case wide = width=32 height=8'
    answer $LAB wrong wrong-address-mode
    clkit 1 check --all $LAB --from wrong --seed 1
    says "Pictures from kernel edges, case wide: out, 32 x 8 pixels."
    says "clkit trace"
    for name in expected actual difference; do
        says "$PICTURES/kernel-edges-$name.png"
        [ "$(size_of "$PICTURES/kernel-edges-$name.png")" = "256 64" ]
    done

    clkit 1 check $LAB --from wrong --seed 1 --format json
    [ "$(jq .format <<<"$output")" = 1 ]
    jq -r '.checks[0].diagnoses[0].pictures.difference' <<<"$output" | base64 -d |
        cmp - "$PICTURES/kernel-edges-difference.png"

    answer $LAB right
    clkit 0 check --all $LAB --from right
    [ ! -e "$PICTURES" ]
}

@test "the feedback page shows pictures, but never a hidden case's" {
    use_own_course
    keep_only_edges 'case narrow = width=5 height=3'
    printf '%s\n' '[hidden]' 'format = 1' '[kernel edges]' 'case secret = width=20 height=9' \
        >"$CLKIT_COURSE/solutions/$LAB/hidden.ini"
    answer $LAB class/open wrong-address-mode
    answer $LAB class/shy
    edit class/shy/kernel.cl 's|int gx = 0;|int gx = pixel.x > 10 ? 600 : 0;|'
    clkit 0 grade class --lab $LAB --out results
    [ "$(find results -name '*.html' -path '*open*' -exec cat {} + | grep -c 'data:image/png')" = 3 ]
    grep -rq 'This shows in a hidden case' results
    run grep -rlE 'iVBOR' results
    says open
    never_says shy
}

@test "an image parameter of the wrong kind is named, and a trace draws pixels" {
    use_own_course
    keep_only_edges 'case narrow = width=5 height=3'
    answer $LAB work
    clkit 0 trace $LAB --from work
    traced '[.arrays[] | [.image, .shape[:2]]]' '[[true,[3,5]],[true,[3,5]]]'
    traced '[.accesses[] | select(.[3] == 1)] | length' 15
    traced '[.feeds[] | length > 2] | [length, all]' '[15,true]'
    echo 'kernel void edges(read_only image2d_t in, read_only image2d_t out) {}' >work/kernel.cl
    clkit 1 check --all $LAB --from work
    says "is \`read_only image2d_t out\`, but the lab passes \`write_only image2d_t out\`"
    never_says "Pictures"
}

@test "a write past the end of a row is out of range, and no race with the next row" {
    use_own_course
    keep_only_edges 'case narrow = width=5 height=3'
    answer $LAB work
    edit work/kernel.cl '/if (is_outside/,+1d'
    clkit 1 check --all $LAB --from work
    says "for pixel (5, 0), but it has only 5 x 3 pixels"
    never_says "race-"
}

@test "a saved case with images and a sampler runs by hand" {
    use_own_course
    mkdir -p "$CLKIT_COURSE/build/probes"
    cp "$ROOT/build/probes/driver" "$CLKIT_COURSE/build/probes"
    answer $LAB work
    clkit 0 check --all $LAB --from work --case 5x11 --save saved
    lab_make run KERNEL=blur CASE="$PWD/saved/kernel-blur-5x11"
    says "ok out: 220 of 220 values right"
}

@test "make picture draws our picture or the student's, and refuses other files" {
    use_own_course
    lab_make picture PICTURE_RUNS="find-edges:width=30,height=20"
    [ "$status" -eq 0 ]
    [ "$(size_of "$BUILT/pictures/strength.png")" = "30 20" ]

    cp "$BUILT/pictures/strength.png" "my grey.png"
    lab_make picture PICTURE="$PWD/my grey.png" PICTURE_RUNS="blur-picture:width=2,height=2,passes=1"
    [ "$status" -eq 0 ]
    [ "$(size_of "$BUILT/pictures/blurred.png")" = "30 20" ]

    head -c 100 "my grey.png" >short.png
    printf '\377\330\377\340' >photo.png
    echo words >words.png
    "$BUILT/reference" make grey 1 long width=8193 height=1
    "$BUILT/png_tool" write long/in/in.npy long.png
    for pair in "short:cut short" "photo:is a JPEG" "words:not a PNG" "absent:cannot read" \
        "long:too large. It has 8193 x 1"; do
        lab_make picture PICTURE="$PWD/${pair%%:*}.png"
        [ "$status" -eq 2 ]
        says "${pair#*:}"
    done
}
