# The cluster's accounts: root, and one ordinary user for each login shell, whose rc files talk.
# shellcheck shell=bash disable=SC2154

users=(root bashuser dashuser tcshuser fishuser)

configure_users() {
  local user home id=60100
  {
    echo "root:x:0:0::$state/home/root:/bin/bash"
    grep -E '^(sshd|nobody):' /etc/passwd
  } >"$state/etc/passwd"
  cp /etc/group "$state/etc/group"
  printf '%s:*:20000::::::\n' "${users[@]}" >"$state/etc/shadow"

  mkdir "$state/home/root"
  cat >"$state/home/root/.bashrc" <<<"PS1='\u@\h:\w\\$ '"
  for user in "${users[@]:1}"; do
    home=$state/home/$user id=$((id + 1))
    echo "$user:x:$id:$id::$home:/bin/${user%user}" >>"$state/etc/passwd"
    echo "$user:x:$id:" >>"$state/etc/group"
    write_chatty_rc_files "$home"
    chown -R "$id:$id" "$home"
  done
}

# Every shell understands these lines. dash reads no rc file for a command, but sshd runs ~/.ssh/rc for it.
write_chatty_rc_files() {
  local file
  mkdir -p "$1/.ssh" "$1/.config/fish"
  for file in .bashrc .cshrc .config/fish/config.fish .ssh/rc; do
    cat >"$1/$file" <<'END'
echo 'Welcome to the cluster!'
sh -c 'echo "quota: 97% used" >&2'
printf 'Loading modules... '
END
  done
}
