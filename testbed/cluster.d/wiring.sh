# The plain network: every host's eth0 on one switch, in 10.128.0.0/16, with no route to anywhere else.
# shellcheck shell=bash disable=SC2154

declare -A address

wire_hosts() {
  local k host
  address[head]=10.128.0.4
  for k in "${!nodes[@]}"; do
    address[${nodes[k]}]=10.128.128.$((k + 1))
  done

  ip netns attach head $$
  printf 'netns add %s\n' switch "${nodes[@]}" | ip -batch -
  links switch 'link add lan up type bridge'
  for host in "${hosts[@]}"; do
    # Duplicate address detection would keep IPv6 addresses unusable for a second.
    setting "$host" ipv6/conf/default/accept_dad 0
    plug "$host" eth0
    links "$host" 'link set lo up' "address add ${address[$host]}/16 dev eth0"
  done
  write_hosts_file
}

write_hosts_file() {
  local host
  echo '127.0.0.1 localhost' >"$state/etc/hosts"
  for host in "${hosts[@]}"; do
    echo "${address[$host]} $host" >>"$state/etc/hosts"
  done
}

# links HOST COMMAND...: runs ip(8) commands.
links() {
  printf '%s\n' "${@:2}" | nsenter --net="/run/netns/$1" ip -batch -
}

# setting HOST NAME VALUE: sets one of /proc/sys/net, if this kernel has it.
setting() {
  [[ ! -e /proc/sys/net/$2 ]] || nsenter --net="/run/netns/$1" tee "/proc/sys/net/$2" <<<"$3" >/dev/null
}

# plug HOST INTERFACE: gives a host an interface on the switch.
plug() {
  links switch "link add $1-$2 up master lan type veth peer name $2 netns $1"
  links "$1" "link set $2 up"
}

# dead_end HOST INTERFACE ADDRESS...: gives a host an interface that is up, and whose cable leads nowhere.
dead_end() {
  local host=$1 interface=$2 each
  shift 2
  links switch "link add $host.$interface up type veth peer name $interface netns $host"
  links "$host" "link set $interface up"
  for each; do
    echo "address add $each dev $interface"
  done | nsenter --net="/run/netns/$host" ip -batch -
}

# rules HOST TYPE HOOK RULE...: adds an nftables chain.
rules() {
  local host=$1 type=$2 hook=$3
  shift 3
  nsenter --net="/run/netns/$host" nft -f - <<END
table inet cluster {
  chain ${type}_$hook {
    type $type hook $hook priority 0
    $(printf '%s\n' "$@")
  }
}
END
}

# stranger HOST PORT [GREETING]: a server that has nothing to do with jrun. It accepts, greets, and never hangs up.
stranger() {
  # shellcheck disable=SC2016
  nsenter --net="/run/netns/$1" perl -MIO::Socket::INET -e '
    my ($port, $greeting, @held) = @ARGV;
    my $server = IO::Socket::INET->new(LocalPort => $port, Listen => 128) or die "stranger: $!\n";
    exit if fork;
    close STDOUT; close STDERR;
    $SIG{PIPE} = "IGNORE";
    while (my $client = $server->accept) { print $client $greeting; push @held, $client; shift @held if @held > 500 }
  ' "$2" "${3:-}" </dev/null
}
