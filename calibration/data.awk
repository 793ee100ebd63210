# Loads labs.csv and any of counts.csv, device.csv and pocl.csv, for the programs beside this one.
# A variant is a number from 1 to `variants`, and `figure[v, NAME]` is one of its measures, or its
# time under the name "device" or "pocl". With `only` set, labs of any other use are passed over.

function fail(message) {
    print "calibrate: " message > "/dev/stderr"
    failed = 1
    exit 2
}

function variant_number(lab_name, variant_name) {
    if (!((lab_name, variant_name) in numbered)) {
        numbered[lab_name, variant_name] = ++variants
        lab[variants] = lab_name
        name[variants] = variant_name
    }
    return numbered[lab_name, variant_name]
}

function need(v, key) {
    if (!((v, key) in figure))
        fail(lab[v] "/" name[v] " has no figure for " key)
    return figure[v, key]
}

function read_row(    v, i) {
    if (!($1 in use))
        fail(FILENAME ":" FNR ": labs.csv has no lab " $1)
    if (only != "" && use[$1] != only)
        return
    v = variant_number($1, $2)
    for (i = 3; i <= NF; i++) {
        if ($i !~ /^[0-9]+(\.[0-9]+)?$/ || (heading[i] == "ms" && $i == 0))
            fail(FILENAME ":" FNR ": '" $i "' is no figure for " heading[i])
        figure[v, heading[i] == "ms" ? source : heading[i]] = $i + 0
    }
}

BEGIN { FS = "," }
{ sub(/\r$/, "") }
FNR == 1 {
    sub(/^\357\273\277/, "")
    source = FILENAME
    gsub(/^.*\/|\.csv$/, "", source)
}
/^$/ { next }
/^#/ { title[source] = substr($0, 3); next }
$1 == "lab" { split($0, heading); next }
source == "labs" { labs[++lab_count] = $1; use[$1] = $3; scale[$1] = $4; next }
{ read_row() }
END { if (failed) exit 2 }
