# Grid Engine: the master on head, and four slots on every node. The parallel environment "tight" lets a job start
# tasks with qrsh -inherit, and "loose" does not. Both deal the slots to the hosts in turn.
# shellcheck shell=bash disable=SC2154

configure_grid_engine() {
  local root=$state/sge tools=/usr/lib/gridengine shared=/usr/share/gridengine
  mkdir -p "$root"/{default/common,qmaster,execd,spooldb} "$state/etc/default"
  ln -s /var/lib/gridengine/{bin,lib,util,utilbin} "$root"
  printf '%s\n' "SGE_ROOT=$root" SGE_CELL=default >"$state/etc/default/gridengine"
  printf '%s\n' 'sge_qmaster 6444/tcp' 'sge_execd 6445/tcp' 'ssh 22/tcp' >"$state/etc/services"
  echo head >"$root/default/common/act_qmaster"
  sed -e "s|/var/spool/gridengine|$root|; s|sgeadmin|none|; s|/usr/sbin|$root/bin|" \
    "$shared/default-bootstrap" >"$root/default/common/bootstrap"
  # Root may run jobs, nothing is mailed, no profile resets their PATH, and what a job has used is on record at once.
  sed -e "s|/var/spool/gridengine|$root|; s|/usr/bin/mail|/bin/true|; s|\(min_.id *\)1000|\10|" \
    -e 's|\(login_shells *\).*|\1none|' \
    -e 's|flush_time=00:00:15|flush_time=00:00:01|; s|\(load_report_time *\).*|\100:00:02|' \
    "$shared/default-configuration" >"$root/configuration"
  (
    export SGE_ROOT=$root SGE_CELL=default
    "$tools/spoolinit" berkeleydb libspoolb "$root/spooldb" init
    "$tools/spooldefaults" configuration "$root/configuration"
    "$tools/spooldefaults" complexes "$shared/util/resources/centry"
    "$tools/spooldefaults" usersets "$shared/util/resources/usersets"
    "$tools/spooldefaults" managers root
  ) >"$state/logs/sge-spool.log"
}

start_grid_engine() {
  local node
  start_service head sge_qmaster
  wait_until "Grid Engine's master" master_answers
  for node in "${hosts[@]}"; do
    [[ $node == head ]] || configure -ah "$node"
    configure -as "$node"
  done
  qconf -ssconf | sed -E 's/(flush_(submit|finish)_sec +).*/\11/; s/(schedule_interval +).*/\10:0:1/' >"$state/sge/scheduler"
  configure -Msconf "$state/sge/scheduler"
  add_parallel_environment tight TRUE
  add_parallel_environment loose FALSE
  qconf -sq | sed -E "s/^(qname +).*/\1main/; s/^(hostlist +).*/\1${nodes[*]}/; s/^(slots +).*/\14/
    s/^(pe_list +).*/\1tight loose/; s/^(load_thresholds +).*/\1NONE/; s|^(shell +).*|\1/bin/bash|" >"$state/sge/queue"
  configure -Aq "$state/sge/queue"
  for node in "${nodes[@]}"; do
    # Each takes two seconds to put itself in the background.
    start_service "$node" sge_execd &
  done
  wait_until "Grid Engine's nodes" all_queues_ready
}

add_parallel_environment() {
  printf '%s\n' "pe_name $1" 'slots 999' 'user_lists NONE' 'xuser_lists NONE' 'start_proc_args NONE' \
    'stop_proc_args NONE' "allocation_rule \$round_robin" "control_slaves $2" 'job_is_first_task TRUE' \
    'urgency_slots min' 'accounting_summary FALSE' 'qsort_args NONE' >"$state/sge/$1"
  configure -Ap "$state/sge/$1"
}

configure() {
  local said
  said=$(qconf "$@" 2>&1) || die "qconf $*: $said"
}

master_answers() {
  qconf -sh &>/dev/null
}

all_queues_ready() {
  [[ $(qstat -f | grep -cE '^main@[^ ]+ +[A-Z]+ +0/0/4 +[0-9.]+ +[^ ]+ *$') == "$node_count" ]]
}
