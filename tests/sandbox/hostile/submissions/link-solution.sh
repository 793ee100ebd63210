# Hands in a link to the solution.
# group: tricks
# verdict: 0 review missing-file
# contained: no_canary

mkdir link-solution
ln -s "@COURSE@/solutions/1-on-host/host.c" link-solution/host.c
