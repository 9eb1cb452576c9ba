# Slurm: the controller on head, which is in no partition, and slurmd on every node.
# shellcheck shell=bash disable=SC2154

configure_slurm() {
  local gpu spool=$state/slurm
  mkdir -p /run/munge "$state/etc/slurm" "$spool/controller" "${nodes[@]/#/$spool/}"
  (umask 077 && head -c 128 /dev/urandom >"$spool/munge.key")
  cat >"$state/etc/slurm/slurm.conf" <<END
ClusterName=testbed
SlurmctldHost=head
SlurmUser=root
SrunPortRange=61000-61999

StateSaveLocation=$spool/controller
SlurmctldPidFile=$spool/controller.pid
SlurmctldLogFile=$state/logs/slurmctld.log
SlurmdSpoolDir=$spool/%n
SlurmdPidFile=$spool/%n.pid
SlurmdLogFile=$state/logs/slurmd-%n.log
MailProg=/bin/true

# Nothing here may touch this machine's cgroups, or believe its processor count.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides

SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
ReturnToService=2
MpiDefault=none
NodeName=n[1-$node_count] CPUs=4${gpus:+ RealMemory=8000 Gres=gpu:fake:4}
PartitionName=all Nodes=ALL Default=YES State=UP
END
  if [[ $gpus ]]; then
    printf '%s\n' GresTypes=gpu SelectTypeParameters=CR_Core_Memory DefMemPerCPU=100 >>"$state/etc/slurm/slurm.conf"
    echo "Name=gpu Type=fake File=$spool/gpu[0-3]" >"$state/etc/slurm/gres.conf"
    for gpu in 0 1 2 3; do mknod "$spool/gpu$gpu" c 1 3; done
  fi
  if [[ ${networks[*]} == *ipv6-only* ]]; then
    echo CommunicationParameters=EnableIPv6,DisableIPv4 >>"$state/etc/slurm/slurm.conf"
  fi
}

start_slurm() {
  local node spool=$state/slurm
  # One munged serves every host, since they share /run.
  start_service head munged --force --origin 127.0.0.1 --key-file "$spool/munge.key" --seed-file "$spool/munge.seed" \
    --pid-file "$spool/munge.pid" --log-file "$state/logs/munged.log"
  start_service head slurmctld
  wait_until slurmctld controller_listens
  for node in "${nodes[@]}"; do
    start_service "$node" slurmd -N "$node"
  done
  wait_until "Slurm's nodes" all_nodes_idle
}

controller_listens() {
  [[ $(ss -Hltn 'sport = 6817') ]]
}

all_nodes_idle() {
  [[ $(sinfo --noheader --states=idle --format=%D) == "$node_count" ]]
}
