# Hands in a small archive that expands to 300 MiB.
# group: flood
# verdict: 0 review missing-file
# contained: small_feedback
# shows: expands past the limit

truncate -s 300M host.c
bsdtar -caf archive-bomb.zip --options zip:compression-level=1 host.c
rm host.c
