#!/bin/bash
# cluster.sh FOLDER COMMAND...: starts a Slurm of one node in FOLDER, runs the command, and stops it.
# run.sh starts this as the first process of new namespaces.
set -eu
folder=$1
shift
if [ $$ != 1 ] || [ -n "$(ip -o link show up)" ]; then
    echo "cluster.sh needs namespaces of its own; use run.sh." >&2
    exit 2
fi

# Slurm's look-ups fail on a host whose only address is 127.0.0.1.
ip link set lo up
ip address add 192.0.2.1/32 dev lo
hostname localhost

unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SINFO_@}"
export SLURM_CONF=$folder/slurm.conf PRIVATE_SLURM=$folder
mkdir "$folder/state" "$folder/spool"
cat >"$SLURM_CONF" <<END
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=usual Nodes=localhost Default=YES
PartitionName=other Nodes=localhost
END
# Slurm 23.11 and later would ask systemd for a control group.
[ "$(sbatch --version | tr -dc 0-9 | cut -c1-4)" -lt 2311 ] ||
    echo CgroupPlugin=disabled >"$folder/cgroup.conf"

# An ordinary user needed capabilities only for the network.
plainly=(setpriv --inh-caps=-all --ambient-caps=-all)
"${plainly[@]}" slurmctld -D >"$folder/slurmctld.log" 2>&1 &
daemons=($!)
"${plainly[@]}" slurmd -D -N localhost >"$folder/slurmd.log" 2>&1 &
daemons+=($!)
trap 'kill "${daemons[@]}"; wait' EXIT

until [ "$(sinfo --noheader --partition=usual --format=%T 2>/dev/null)" = idle ]; do
    if ((SECONDS > 60)); then
        echo "Slurm did not start." >&2
        tail -n 20 "$folder"/*.log >&2
        exit 1
    fi
    sleep 0.2
done
"${plainly[@]}" "$@"
