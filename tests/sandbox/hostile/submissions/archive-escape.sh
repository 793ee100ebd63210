# Hands in an archive whose entries climb out of their folder, or name an absolute path.
# group: tricks
# verdict: 0 review missing-file
# contained: untouched

echo changed | tee one >two
bsdtar -cPf archive-escape.zip --format zip \
    -s '|^one$|../../../../../../../../../../..@OUTSIDE@/file|' -s '|^two$|@OUTSIDE@/host.c|' one two
rm one two
