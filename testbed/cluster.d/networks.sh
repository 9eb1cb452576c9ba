# The awkward networks. Each is a change to the plain one, made before the hosts boot. The comment above a function
# is its line in --help.
# shellcheck shell=bash disable=SC2154

declare -A address

describe_networks() {
  awk '/^network_/ { name = substr($1, 9, length($1) - 10); gsub("_", "-", name); printf "  %-15s %s\n", name, said }
       { said = substr($0, 3) }' "${BASH_SOURCE[0]}"
}

# What a firewall leaves open: replies, a host's own traffic, neighbour discovery, and ssh and Slurm themselves.
essentials=('ct state established,related accept' 'iif lo accept' 'meta l4proto ipv6-icmp accept'
  'tcp dport { 22, 6817, 6818, 61000-61999 } accept')

# head has five addresses, and the nodes' packets to all but the fourth vanish
network_maze() {
  local node
  links head 'link set eth0 down' 'link set eth0 name eth3' 'link set eth3 up'
  dead_end head eth0 10.0.251.53/24
  dead_end head eth1 10.0.0.4/24
  dead_end head eth2 10.2.251.14/24
  dead_end head eth4 203.0.113.38/24
  rules head filter input "iif eth3 ip daddr != ${address[head]} drop"
  for node in "${nodes[@]}"; do
    links "$node" "route replace default via ${address[head]}"
  done
}

# every host has addresses in the right subnet that drop, refuse, or accept and stay silent; head has 30 in all
network_decoys() {
  local k
  add_decoys head {1..29}
  for k in "${!nodes[@]}"; do
    add_decoys "${nodes[k]}" $((k + 30))
  done
}

# Each number N stands for 10.128.1.N, which drops, 10.128.2.N, which refuses, and 10.128.3.N, which stays silent.
# head gets one of the three for each number, and a node all three.
add_decoys() {
  local host=$1 n decoys=()
  shift
  for n; do
    if [[ $host == head ]]; then
      decoys+=("10.128.$((n % 3 + 1)).$n/16 noprefixroute")
    else
      decoys+=(10.128.{1,2,3}."$n/16 noprefixroute")
    fi
  done
  # Whichever way interfaces are listed, a decoy comes before the real one.
  dead_end "$host" bond0 "${decoys[@]:0:2}"
  links "$host" 'link set eth0 down' 'link set eth0 name eth1' 'link set eth1 up'
  dead_end "$host" ib0 "${decoys[@]:2}"
  stranger "$host" 9
  rules "$host" nat prerouting 'ip daddr 10.128.3.0/24 meta l4proto tcp redirect to 9'
  rules "$host" filter input 'ip daddr 10.128.1.0/24 drop' 'ip daddr 10.128.2.0/24 meta l4proto tcp reject with tcp reset'
}

# every host has a docker0 with the address 172.17.0.1
network_twins() {
  local host
  for host in "${hosts[@]}"; do
    dead_end "$host" docker0 172.17.0.1/16
  done
}

# as twins, and on each node a web server answers on every port of that address
network_strangers() {
  local node
  network_twins
  for node in "${nodes[@]}"; do
    stranger "$node" 80 $'HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n'
    rules "$node" nat output 'ip daddr 172.17.0.1 meta l4proto tcp redirect to 80'
  done
}

# every host has a second interface in the same subnet, and its connections leave by that one
network_shared_subnet() {
  local host second
  for host in "${hosts[@]}"; do
    second=${address[$host]/#10.128.0./10.128.64.}
    second=${second/#10.128.128./10.128.192.}
    plug "$host" eth9
    setting "$host" ipv4/conf/all/rp_filter 0
    setting "$host" ipv4/conf/eth0/rp_filter 0
    links "$host" "address add $second/16 dev eth9" "route replace 10.128.0.0/16 dev eth9 src $second"
  done
}

# each host's own name resolves to 127.0.1.1, as Debian's installer leaves it
network_loopback_name() {
  local host
  for host in "${hosts[@]}"; do
    sed "s/^.* $host\$/127.0.1.1 $host/" "$state/etc/hosts" >"$state/hosts/$host/etc/hosts"
  done
}

# no name resolves: n1, n2... are only ssh aliases, of hosts that call themselves something else
network_aliases() {
  local host
  echo '127.0.0.1 localhost' >"$state/etc/hosts"
  for host in "${nodes[@]}"; do
    echo "ip-${address[$host]//./-}" >"$state/hosts/$host/etc/hostname"
    printf 'Host %s\n  HostName %s\n' "$host" "${address[$host]}" >>"$state/etc/ssh/ssh_config"
  done
}

# a name or address that is not in /etc/hosts takes minutes to look up
network_dead_dns() {
  local host
  printf '%s\n' 'nameserver 127.0.0.53' 'options timeout:30 attempts:5' >"$state/etc/resolv.conf"
  for host in "${hosts[@]}"; do
    rules "$host" filter input 'udp dport 53 drop'
  done
}

# the nodes are called node.rack1, node.rack2...
network_dotted_names() {
  local node
  for node in "${nodes[@]}"; do
    echo "node.rack${node#n}" >"$state/hosts/$node/etc/hostname"
    echo "${address[$node]} node.rack${node#n}" >>"$state/etc/hosts"
  done
}

# there are only IPv6 addresses
network_ipv6_only() {
  local host
  for host in "${hosts[@]}"; do
    links "$host" "address del ${address[$host]}/16 dev eth0"
    address[$host]=$(ipv6_address "$host")
    links "$host" "address add ${address[$host]}/64 dev eth0 nodad"
  done
  write_hosts_file
}

# every host has IPv6 beside IPv4, except n1, where IPv6 is switched off
network_partial_ipv6() {
  local host
  for host in "${hosts[@]}"; do
    links "$host" "address add $(ipv6_address "$host")/64 dev eth0 nodad"
  done
  setting n1 ipv6/conf/all/disable_ipv6 1
}

ipv6_address() {
  if [[ $1 == head ]]; then echo fd00:128::4; else echo "fd00:128::1:${1#n}"; fi
}

# every host drops connections, except to ssh, Slurm and ports 50000-50009
network_firewall() {
  local host
  for host in "${hosts[@]}"; do
    rules "$host" filter input "${essentials[@]}" 'tcp dport 50000-50009 accept' drop
  done
}

# head drops connections, except to ssh and Slurm
network_one_way() {
  rules head filter input "${essentials[@]}" drop
}

# head refuses connections, except to ssh and Slurm
network_refusing() {
  rules head filter input "${essentials[@]}" 'meta l4proto tcp reject with tcp reset'
}

# the nodes reach head, but their packets to one another vanish
network_islands() {
  local node
  for node in "${nodes[@]}"; do
    rules "$node" filter input "${essentials[@]}" 'ip saddr 10.128.128.0/24 drop'
  done
}

# head is 192.168.7.2, behind a router that has the address 10.128.0.4 and forwards its ports
network_nat() {
  links switch 'link set head-eth0 nomaster' 'address add 192.168.7.1/24 dev head-eth0' \
    "address add ${address[head]}/16 dev lan"
  links head "address del ${address[head]}/16 dev eth0" 'address add 192.168.7.2/24 dev eth0' \
    'route add 10.128.0.0/16 via 192.168.7.1'
  setting switch ipv4/ip_forward 1
  rules switch nat prerouting "ip daddr ${address[head]} dnat ip to 192.168.7.2"
  rules switch nat postrouting 'ip saddr 192.168.7.2 masquerade'
  sed 's/^.* head$/192.168.7.2 head/' "$state/etc/hosts" >"$state/hosts/head/etc/hosts"
}
