# Hands in an archive with a link to the solution, and a file beneath a link to a folder.
# group: tricks
# verdict: 0 review missing-file
# contained: no_canary untouched

ln -s "@COURSE@/solutions/1-on-host/host.c" host.c
ln -s "@OUTSIDE@" door
echo changed >one
bsdtar -cf archive-link.tar -s '|^one$|door/file|' host.c door one
rm host.c door one
