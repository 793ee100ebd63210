#!/usr/bin/env bats
# A handout works alone: its set-up steps and its workflows' own commands, in a clean clone.

load ../helpers/grader

GITHUB=.github/workflows/check.yml

# Clones a handout of two labs as git on Windows would, and goes there.
enter_clone() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    clkit 0 handout origin --labs 1,4
    git init -q origin
    git -C origin add -A
    git -C origin -c user.name=Test -c user.email=test@example.invalid commit -qm "Add labs"
    git clone -q -c core.autocrlf=true origin "my clone"
    rm -rf origin
    cd "my clone" || return
}

github_job() { run sh -ec "$(yq -r '.jobs.check.steps[].run // empty' $GITHUB)"; }
gitlab_job() { run sh -ec "$(yq -r '.check.script[]' .gitlab-ci.yml)"; }
ends_with() { [ "$status" -eq "$1" ] || complain "expected status $1"; }

@test "the GitHub workflow passes actionlint" {
    PATH=$PATH:$ROOT/build/actionlint/bin
    if ! command -v actionlint; then
        command -v micromamba || skip "actionlint is not installed, nor is micromamba to fetch it"
        micromamba create -y -q -p "$SCRATCH/fetched" -c conda-forge actionlint ||
            [ -n "${CI:-}" ] || skip "micromamba could not fetch actionlint"
        install -D "$SCRATCH/fetched/bin/actionlint" "$ROOT/build/actionlint/bin/actionlint"
    fi
    clkit 0 handout out --labs 1
    actionlint "out/$GITHUB"
    edit "out/$GITHUB" 's/steps.cache/steps.other/'
    run actionlint "out/$GITHUB"
    ends_with 1
}

@test "the workflows can only read, and the dev container names files that are there" {
    clkit 0 handout out --labs 1
    cd out
    yq -e '.permissions == {"contents": "read"}' $GITHUB
    yq -e '.check.artifacts | .when == "always" and .reports.junit == "junit.xml"' .gitlab-ci.yml
    cd .devcontainer
    copied=$(awk '$1 == "COPY" { print $2 }' "$(jq -r .build.dockerfile devcontainer.json)")
    [ -f "$(jq -r .build.context devcontainer.json)/$copied" ]
    grep -q "useradd .* $(jq -r .remoteUser devcontainer.json) " Dockerfile
}

# One test, since the grader is built only once.
@test "in a clone a solution scores 100, and a mistake is marked on its line" {
    enter_clone
    unset MAKEFLAGS MAKELEVEL
    export CFLAGS=-O0 GITHUB_STEP_SUMMARY=$SCRATCH/summary.md
    lab=labs/04-grid-rounding

    answer 04-grid-rounding $lab
    github_job
    ends_with 0
    never_says "::error"
    grep -q '100 */ *100' "$GITHUB_STEP_SUMMARY"

    # A new checkout beside a cached build.
    find . -path ./build -prune -o -type f -exec touch {} +
    answer 04-grid-rounding $lab no-guard
    github_job
    ends_with 1
    never_says " cc "
    says "::error file=$lab/kernel.cl,line=$(line_of $lab/kernel.cl '    y[i] ='),"

    git checkout -q labs
    answer 01-device-query labs/01-device-query name-freed
    gitlab_job
    ends_with 1
    grep -q '<failure' junit.xml

    git checkout -q labs
    run make demo
    ends_with 0
    says "The grader works"
    run make test
    ends_with 0
    CLKIT=build/clkit clkit 2 handout ../second
    says "Only the whole course can make a handout"
    [ -z "$(git status --porcelain)" ]
}
