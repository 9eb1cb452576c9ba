# Hosts: what each one shares with the others, and what it has to itself.
#
# head lives in the cluster's own namespaces, and each node in a set nested inside them: head can see and enter the
# nodes' processes, but a node sees only its own. A host's /etc is three layers: $state/hosts/HOST/etc, over
# $state/etc, over this machine's.
# shellcheck shell=bash disable=SC2154

lay_out_files() {
  # The checkout may lie under the /run that is about to be covered; a working directory outlasts that.
  cd "$checkout" || exit
  mount -t tmpfs -o mode=755 tmpfs /run
  mkdir -p "$state"/{jrun,etc,home,logs,scratch}
  mount --no-canonicalize --bind . "$state/jrun"
  chmod 1777 "$state/scratch"

  local host
  for host in "${hosts[@]}"; do
    mkdir -p "$state/hosts/$host"/{etc,overlay-work,sys}
    echo "$host" >"$state/hosts/$host/etc/hostname"
  done
  printf '%s\n' 'passwd: files' 'group: files' 'shadow: files' 'hosts: files dns' >"$state/etc/nsswitch.conf"
  : >"$state/etc/resolv.conf"
}

boot_hosts() {
  local node booted
  for node in "${nodes[@]}"; do
    exec {booted}< <(boot_node "$node")
    read -r -u "$booted" _ || die "$node did not boot"
    exec {booted}<&-
  done
  # head comes last, so that no node inherits its mounts.
  furnish_host head
  echo 1 >"$state/hosts/head/pid"
}

boot_node() {
  local script
  script="$(declare -p state checkout hidden; declare -f furnish_host be_node_init); be_node_init $1"
  exec setsid nsenter --net="/run/netns/$1" unshare --mount --uts --ipc --pid --fork bash -euc "$script" </dev/null
}

be_node_init() {
  local pid directory
  # /proc is still head's, so this is the number that head knows the process by.
  read -r pid _ </proc/self/stat
  echo "$pid" >"$state/hosts/$1/pid"
  mount -t proc proc /proc
  furnish_host "$1"
  for directory in "${hidden[@]}"; do
    [[ ! -d $directory ]] || mount -t tmpfs -o mode=755 tmpfs "$directory"
  done
  cd / || exit
  echo booted
  # With CHLD ignored, the kernel reaps the orphans.
  exec env -i --ignore-signal=CHLD CLUSTER_HOST="$1" sleep infinity >/dev/null 2>&1
}

furnish_host() {
  local own=$state/hosts/$1
  mount -t overlay -o "lowerdir=$state/etc:/etc,upperdir=$own/etc,workdir=$own/overlay-work" overlay /etc
  hostname --file /etc/hostname
  mount -t tmpfs tmpfs /tmp
  mount -t tmpfs tmpfs /var/tmp
  mount -t tmpfs tmpfs /dev/shm
  if [[ ! -d $checkout ]]; then
    mount --mkdir --bind "$state/jrun" "$checkout"
  fi
  # Only the interfaces come from a fresh sysfs: Java and Slurm need the cgroup mounts under the old one.
  mount -t sysfs sysfs "$own/sys"
  mount --bind "$own/sys/class/net" /sys/class/net
  mount --bind "$own/sys/devices/virtual/net" /sys/devices/virtual/net
}

# start_service HOST PROGRAM...: runs a program that puts itself in the background, with none of our environment.
start_service() {
  env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$state/jrun/testbed/cluster.d/bin/on" --directory / "$@" </dev/null
}

# wait_until WHAT COMMAND...: waits for a service to come up, or shows the logs and gives up.
wait_until() {
  local deadline=$((SECONDS + 60))
  until "${@:2}"; do
    if ((SECONDS > deadline)); then
      tail -n 5 "$state"/logs/* >&2
      die "gave up waiting for $1"
    fi
    sleep 0.02
  done
}
