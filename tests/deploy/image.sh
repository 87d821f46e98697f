# shellcheck shell=bash
# Builds the container image without a registry or a Docker engine.

: "${cache:?}" "${scratch:?}"

builder() {
  TMPDIR=$scratch unshare --mount buildah --root "$cache/images" --runroot "$scratch/buildah" "$@"
}

# The minimal root stands in for the image that the Dockerfile starts from.
import_base() {
  local name container
  name=$(sed -n 's/^FROM \([^ ]*\)$/\1/p' deploy/Dockerfile)
  builder inspect --type image "$name" &>/dev/null && return
  container=$(builder from scratch)
  quietly builder add "$container" "$cache/base" /
  builder config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin \
    --env NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$container"
  quietly builder commit --rm "$container" "$name"
}

# build_images FOLDER: writes deme's image there, and the one that holds a pod's namespaces.
build_images() {
  local name container host_ccache
  name=$(sed -nE 's/^ *new(Name|Tag): *([^ ]+).*/\2/p' deploy/kubernetes/kustomization.yaml |
    paste -sd :)
  host_ccache=$(ccache --get-config cache_dir)
  import_base
  # With the host's compiler cache and flags, little is compiled twice.
  quietly builder build --pull-never --layers --isolation chroot --file deploy/Dockerfile \
    --volume "$host_ccache:/mnt" --build-arg CCACHE_DIR=/mnt \
    --build-arg "CMAKE_ARGS=${CMAKE_ARGS:-}" --tag "$name" .
  mkdir "$1"
  quietly builder push "$name" "docker-archive:$1/deme.tar:$name"

  cc -static -x c -o "$scratch/pause" - <<<'int pause(void); int main(void) { return pause(); }'
  container=$(builder from scratch)
  quietly builder add "$container" "$scratch/pause" /pause
  builder config --entrypoint '["/pause"]' "$container"
  quietly builder commit --rm "$container" "docker-archive:$1/pause.tar:localhost/pause:latest"
}
