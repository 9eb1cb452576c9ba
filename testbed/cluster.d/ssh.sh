# sshd on every host, with checked host keys. The private key is on head alone, unless --node-keys is given.
# shellcheck shell=bash disable=SC2154

configure_ssh() {
  local etc=$state/etc/ssh keys=$state/hosts/head/etc/ssh/keys user
  [[ -z $node_keys ]] || keys=$etc/keys
  mkdir -p /run/sshd "$etc" "$keys"
  ssh-keygen -q -t ed25519 -N '' -C host -f "$etc/host_key"
  ssh-keygen -q -t ed25519 -N '' -C user -f "$keys/root"
  mv "$keys/root.pub" "$etc/authorized_keys"
  for user in "${users[@]:1}"; do
    install -m 600 -o "$(awk -F: -v user="$user" '$1 == user { print $3 }' "$state/etc/passwd")" \
      "$keys/root" "$keys/$user"
  done
  echo "* $(<"$etc/host_key.pub")" >"$etc/ssh_known_hosts"

  # The default key exchange costs ten times the processor time of this one.
  cat >"$etc/ssh_config" <<END
IdentityFile /etc/ssh/keys/%u
KexAlgorithms curve25519-sha256
END
  cat >"$etc/sshd_config" <<END
HostKey /etc/ssh/host_key
AuthorizedKeysFile /etc/ssh/authorized_keys
MaxStartups $max_startups
PidFile none
StrictModes no
UsePAM no
END
}

start_ssh() {
  local host
  for host in "${hosts[@]}"; do
    start_service "$host" "$(command -v sshd)" -E "$state/logs/sshd-$host.log" || die "sshd did not start on $host"
  done
  for host in "${hosts[@]}"; do
    wait_until "sshd on $host" grep -q 'Server listening' "$state/logs/sshd-$host.log"
  done
}
