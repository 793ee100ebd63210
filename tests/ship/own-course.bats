#!/usr/bin/env bats
# A course of one's own: its points, its starters, its labs' numbers, and its updates through git.
# shellcheck disable=SC2016,SC2030,SC2031 # backticks are Markdown, and each test has its own course

load ../helpers/grader

LAB=labs/02-vector-add

# Labs alone, at their starters. The rest of a handout comes from this checkout.
use_own_course() {
    unset CLKIT_STARTERS
    export CLKIT_COURSE=$PWD/course
    mkdir -p course/{labs,solutions}
    cp -R "$ROOT"/labs/0[024]-* course/labs
    cp -R "$ROOT"/solutions/0[024]-* course/solutions
    for lab in course/labs/*; do cp "$lab"/.starter/* "$lab"; done
}

use_git() {
    export GIT_CONFIG_GLOBAL=$SCRATCH/gitconfig
    printf '[user]\nname = Ada\nemail = ada@example.org\n[init]\ndefaultBranch = main\n' >"$GIT_CONFIG_GLOBAL"
}

commit_all() { git -C "$1" init -q && git -C "$1" add -A && git -C "$1" commit -qm "$2"; }
set_points() { edit "$CLKIT_COURSE/$1/lab.ini" "/^\[check $2\]/,/^points/s/^points.*/points = $3/"; }
labs_in() { (cd "$1" && echo */); }

# follow HEADING: runs the commands under it in docs/own-course.md.
follow() {
    eval "$(sed -n "/^## $1/,/^\`\`\`$/p" "$ROOT/docs/own-course.md" | sed '1,/^```sh/d; $d')"
}

@test "every README of the course has the points of its lab.ini" {
    clkit 0 handout out
    never_says "table of points"
}

@test "a handout and a package have lab.ini's points and checks, and the audit holds the README to them" {
    use_own_course
    set_points $LAB outputs 35
    set_points $LAB calls 10
    edit course/$LAB/lab.ini 's/^\[check releases\]/[check tidy]/'
    set_points labs/00-first-kernels zip 1
    set_points labs/00-first-kernels zip-safe 4
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' course/$LAB/README.md
    clkit 0 handout out
    says "Took the table of points in $LAB/README.md from lab.ini"
    clkit 0 package gradescope 02 lab.zip
    for output in "$(cat out/$LAB/README.md)" "$(bsdtar -xOf lab.zip kit/$LAB/README.md)"; do
        says '| `outputs` | 35 | `add_vectors` gives the right sums'
        says '| `calls` | 10 |'
        says '| `tidy` | 5 | no rule of safety is broken'
        never_says '| `releases`'
    done
    output=$(cat out/labs/00-first-kernels/README.md)
    says '| `add-ten` | 1 | 2 | the output is right | | `zip` | 2 | 1 |'
    says '| `zip-safe` | 2 | 4 |'
    says '| `NAME-parallel` | all | 2 |'

    clkit 1 audit 02 --only drift
    says "its table of points is not lab.ini's"
    clkit 0 audit --write-starters
    clkit 0 audit 02 --only drift
    clkit 0 handout out
    never_says "table of points"
    says "is up to date"
}

# every_route STATUS TEXT [COPIES]: each of the four says this.
every_route() {
    rm -rf installation tarball
    clkit "$1" handout out --labs 2
    says "$2"
    clkit "$1" package gradescope 02 lab.zip
    says "$2"
    for copy in ${3:-installation tarball}; do
        run course/scripts/copy-course.sh "$copy" "$copy"
        [ "$status" -eq $(($1 > 0)) ] || complain "wrong status for the $copy"
        says "$2"
    done
}

shipped_kernels() { cat {out,installation,tarball}/$LAB/kernel.cl && bsdtar -xOf lab.zip kit/$LAB/kernel.cl; }

@test "an edited starter is shipped or refused by every route, and an answer never is" {
    use_own_course
    cp -R "$ROOT"/{VERSION,common,harness,grader,scripts} course
    echo '// by Ada' >>course/$LAB/kernel.cl
    every_route 2 "$LAB/kernel.cl differs from its starter" tarball
    says "make the change in solutions/02-vector-add/kernel.cl"
    [ ! -e out ]
    output=$(course/scripts/copy-course.sh installation installation 2>&1)
    says "Took $LAB/kernel.cl from .starter/"
    cmp {course/$LAB/.starter,installation/$LAB}/kernel.cl
    CLKIT_STARTERS=stored every_route 0 "Took $LAB/kernel.cl from .starter/"
    [ "$(shipped_kernels | grep -c Ada)" = 0 ]

    answer 02-vector-add course/$LAB
    every_route 0 "Took $LAB/kernel.cl from .starter/"
    [ "$(shipped_kernels | grep -c SOLUTION)" = 0 ]

    clkit 0 reset 02
    echo '// by Ada' >>course/solutions/02-vector-add/kernel.cl
    every_route 2 "solutions/02-vector-add/kernel.cl no longer gives the lab's starter"
    clkit 0 audit --write-starters 02
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' course/$LAB/host.c
    every_route 0 ""
    [ "$(shipped_kernels | grep -c Ada)" = 4 ]
}

@test "labs are renumbered, withdrawn and brought back, and a student's commits follow them" {
    use_own_course
    use_git
    clkit 0 handout out --labs 2,4
    commit_all out "Add labs"
    git clone -q out student
    echo "// mine" | tee -a student/labs/0[24]-*/kernel.cl
    commit_all student "My work"

    mv course/labs/{02,20}-vector-add
    mv course/solutions/{02,20}-vector-add
    clkit 0 handout out --withdraw 4
    says "Moved $LAB to labs/20-vector-add"
    [ "$(labs_in out/labs)$(labs_in out/.given/labs)" = 20-vector-add/20-vector-add/ ]
    commit_all out "Move labs"
    git -C student pull -q --no-rebase --no-edit
    CLKIT_COURSE=student clkit 0 list
    [ "$(cat student/*/*/.starter/* | grep -cx '// mine')" = 0 ]
    [ "$(labs_in student/labs)" = 20-vector-add/ ]
    [ "$(cd student && grep -rlx '// mine' labs withdrawn | xargs)" = \
        "labs/20-vector-add/kernel.cl withdrawn/04-grid-rounding/kernel.cl" ]

    clkit 0 handout student
    [ "$(labs_in student/labs)" = "00-first-kernels/ 20-vector-add/" ]
    rm -r course/labs/20-*
    clkit 0 handout student --labs 4
    says "Kept the work in labs/04-grid-rounding/kernel.cl"
    [ "$(cd student && grep -rlx '// mine' labs withdrawn | xargs)" = \
        "labs/04-grid-rounding/kernel.cl withdrawn/20-vector-add/kernel.cl" ]
}

@test "a move that is unclear or would cover something is refused untouched" {
    use_own_course
    clkit 0 handout out --labs 2
    mkdir -p out/withdrawn/02-vector-add
    cp -R out before
    clkit 2 handout out --withdraw 9
    says "no lab '9' to withdraw"
    clkit 2 handout out --withdraw 2 --labs 2
    says "both added and withdrawn"
    clkit 2 handout out --withdraw 2
    says "which is taken"
    diff -r before out
}

@test "outside git, a moved copy is the same course and another is refused" {
    use_own_course
    cp -R course other
    clkit 0 handout out --labs 2
    mv course moved
    CLKIT_COURSE=moved clkit 0 handout out --labs 4
    cp -R out before
    CLKIT_COURSE=other clkit 2 handout out
    says "came from another course"
    diff -r before out
    CLKIT_COURSE=other clkit 0 handout out --adopt
    CLKIT_COURSE=moved clkit 2 handout out

    jq 'del(.course)' before/.clkit-handout >marker && mv marker before/.clkit-handout
    rm -r other/labs/0[24]-*
    CLKIT_COURSE=other clkit 2 handout before
    CLKIT_COURSE=moved clkit 0 handout before
}

@test "the manual's git commands keep a change through an update, and a clone is the same course" {
    use_own_course
    use_git
    commit_all course "Release"
    git init -q --bare mine.git
    export CLKIT_URL=$PWD/course MY_URL=$PWD/mine.git CLKIT_COURSE=$PWD/my-course
    follow "Keeping your changes"
    set_points $LAB outputs 35
    set_points $LAB calls 10
    git commit -qam "Weigh lab 2"
    clkit 0 handout ../out --labs 2
    echo "Newer words." >>../course/$LAB/README.md
    commit_all ../course "Next release"
    follow "Taking an update"
    git push -q
    cd ..
    CLKIT_COURSE=course clkit 2 handout out
    says "came from another course"
    git clone -q mine.git laptop
    CLKIT_COURSE=laptop clkit 0 handout out --labs 2
    grep -q "Newer words" out/$LAB/README.md
    grep -qF '| `outputs` | 35 |' out/$LAB/README.md
    [ -z "$(git -C laptop status --porcelain)" ]
}
