# shellcheck shell=bash disable=SC2153
# Installs the cluster's programs, and packs its two system images. Part of ./cluster.

apt_get() { DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@" >/dev/null; }

install_debs() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  apt_get update
  apt_get install -y --no-install-recommends "${missing[@]}"
}

unpack_debs() (
  mkdir "$PROGRAMS/debs" && cd "$PROGRAMS/debs" || exit
  apt_get update
  apt_get -o APT::Sandbox::User=root download "$@"
  for deb in *.deb; do dpkg-deb --extract "$deb" "$PROGRAMS"; done
  rm -r "$PROGRAMS/debs"
)

install_programs() {
  local wanted="${CONDA_PACKAGES[*]} ${UNPACKED_DEBS[*]}"
  install_debs iproute2 libseccomp2 nftables openssl python3
  [[ $(cat "$PROGRAMS/installed" 2>/dev/null) != "$wanted" ]] || return 0
  command -v micromamba >/dev/null || die "micromamba is needed to install Kubernetes"
  say "installing $wanted"
  rm -rf "$PROGRAMS" "$IMAGES"/{pause,coredns}.tar
  micromamba create -qy -p "$PROGRAMS" --override-channels -c conda-forge "${CONDA_PACKAGES[@]}" >/dev/null
  unpack_debs "${UNPACKED_DEBS[@]}"
  echo "$wanted" >"$PROGRAMS/installed"
}

# pack_image OUT NAME CONFIG_JSON: wraps the root file system tar on stdin in a Docker archive.
pack_image() {
  local out=$1 name=$2 config=$3 dir
  dir=$(mktemp -d "$IMAGES/pack.XXXXXX")
  cat >"$dir/layer.tar"
  cat >"$dir/config.json" <<JSON
{"architecture": "$(dpkg --print-architecture)", "os": "linux", "config": $config,
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <"$dir/layer.tar" | cut -d' ' -f1)"]}}
JSON
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"$name\"], \"Layers\": [\"layer.tar\"]}]" >"$dir/manifest.json"
  tar -C "$dir" -cf "$dir/image.tar" manifest.json config.json layer.tar
  mv "$dir/image.tar" "$out"
  rm -r "$dir"
}

# binary_image NAME FILE ENTRYPOINT_JSON: an image that holds one static program.
binary_image() {
  [[ ! -f $IMAGES/$1.tar ]] || return 0
  tar -C "${2%/*}" -ch "${2##*/}" |
    pack_image "$IMAGES/$1.tar" "localhost/$1:1" "{\"User\": \"65535:65535\", \"Entrypoint\": $3}"
}

build_system_images() {
  binary_image pause "$PROGRAMS/usr/bin/catatonit" '["/catatonit", "-P"]'
  binary_image coredns "$PROGRAMS/bin/coredns" '["/coredns"]'
}
