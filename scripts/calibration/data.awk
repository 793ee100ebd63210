# Loads labs.csv, variants.csv, counts.csv, device.csv and pocl.csv, for the programs beside this one.
# A variant is a number from 1 to `variants`, and `figure[v, NAME]` is one of its measures, or its
# time under the name "device" or "pocl". With `only` set, labs of any other use are passed over.
# A heat is the variants of one lab and one set, which were timed together and may be compared.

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
        set[variants] = set_of[lab_name, variant_name]
        heat[variants] = lab_name ", " set[variants]
        if (!heat_size[heat[variants]]++)
            heats[++heat_count] = heat[variants]
    }
    return numbered[lab_name, variant_name]
}

function need(v, key) {
    if (!((v, key) in figure))
        fail(lab[v] "/" name[v] " has no figure for " key)
    return figure[v, key]
}

# PoCL's time is "none" for a variant that it cannot run.
function ran_on_pocl(v) {
    return need(v, "pocl") != "none"
}

function read_row(    v, i) {
    if (!($1 in use))
        fail(FILENAME ":" FNR ": labs.csv has no lab " $1)
    if (only != "" && use[$1] != only)
        return
    if (!(($1, $2) in set_of))
        fail(FILENAME ":" FNR ": variants.csv has no " $1 "/" $2)
    v = variant_number($1, $2)
    if (source == "pocl" && $3 == "none") {
        figure[v, source] = $3
        return
    }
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
source == "variants" { set_of[$1, $2] = $5; next }
{ read_row() }
END { if (failed) exit 2 }
