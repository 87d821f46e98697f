# shellcheck shell=bash
# Throwaway Debian 12 machines: folders that tests/deploy/enclose runs commands in. All that the
# tests need is installed there, so the host gains no users or services.

: "${cache:?}" "${scratch:?}"

debian_sources() {
  # shellcheck disable=SC2016 # The placeholders are apt's.
  apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u
}

# A minimal Debian with the host's package sources and certificate authorities.
make_base() {
  [[ -d $cache/base ]] && return
  step "Making a minimal Debian root"
  local mirror root=$scratch/base
  quietly apt-get update
  mirror=$(debian_sources | awk '$3 == "bookworm" { print $2; exit }')
  [[ $mirror ]] || fail "apt has no source of Debian 12"
  quietly unshare --mount debootstrap --variant=minbase bookworm "$root" "$mirror"
  rm -f "$root"/var/cache/apt/archives/*.deb "$root"/var/lib/apt/lists/*_*
  debian_sources >"$root/etc/apt/sources.list"
  # The host's compiler cache is of use only with the same C headers.
  printf 'Package: src:glibc\nPin: version %s\nPin-Priority: 900\n' \
    "$(dpkg-query --show --showformat '${Version}' libc6-dev)" >"$root/etc/apt/preferences.d/host"
  apt-config dump Acquire::http Acquire::https >"$root/etc/apt/apt.conf.d/host"
  cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
  echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/fast"
  printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
  chmod +x "$root/usr/sbin/policy-rc.d"
  mv "$root" "$cache/base"
}

# install_in ROOT PACKAGE...
install_in() {
  local root=$1
  shift
  quietly tests/deploy/enclose --online "$root" apt-get update
  quietly tests/deploy/enclose --online "$root" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "$@"
}

# new_machine NAME PACKAGE...: makes $scratch/NAME with these packages and deme's own. The tests
# are in its /tests, and the digests to expect in /expected.
new_machine() {
  local root=$scratch/$1 template
  shift
  template=$cache/with-$(cksum <<<"$*" | cut -d ' ' -f 1)
  if [[ ! -d $template ]]; then
    cp -a "$cache/base" "$root"
    if (($#)); then install_in "$root" "$@"; fi
    mv "$root" "$template"
  fi
  cp -a "$template" "$root"
  cp -r tests/deploy "$root/tests"
  cp -r "$scratch/expected" "$scratch/deme.deb" "$root/"
  install_in "$root" /deme.deb
}
