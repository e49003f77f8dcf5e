#!/usr/bin/env bash
# Tries the checkout as a newcomer would, on a Debian with nothing installed. Needs root.
#
#     debian.sh RELEASE FOLDER [COMMAND...]
#
# Makes a root of RELEASE (bookworm, trixie) in FOLDER unless one is there, copies the checkout in,
# and runs COMMAND there as a user who has sudo: by default `./dev demo` and `./dev test`.
set -euo pipefail
[ $# -ge 2 ] || { echo "usage: $0 RELEASE FOLDER [COMMAND...]" >&2; exit 2; }
release=$1
root=$(realpath -m "$2")
shift 2
[ $# -gt 0 ] || set -- sh -c './dev demo && ./dev test'
cd "$(dirname "$0")/../.."
home=/home/newcomer
data=${PINHOLE_TEST_DATA:-../shared/data}
certificates=/etc/ssl/certs/ca-certificates.crt

# The root reaches packages as this machine does: by the same mirror, settings and authorities.
make_root() {
    local mirror
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    debootstrap --variant=minbase --include=sudo "$release" "$root" \
        "${mirror:?apt knows no mirror of Debian; run apt-get update}" >/dev/null
    apt-config dump Acquire | grep -Ei '^Acquire::(Check-|https?::)' \
        >"$root/etc/apt/apt.conf.d/99outside" || true
    cp /etc/hosts "$root/etc/"
    [ ! -f $certificates ] || cp $certificates "$root/etc/outside.crt"
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # no package starts a service
    chmod +x "$root/usr/sbin/policy-rc.d"
    chroot "$root" useradd --create-home newcomer
    echo 'newcomer ALL=NOPASSWD: ALL' >"$root/etc/sudoers.d/newcomer"
}

# Files keep their times and build/ stays, so a second run builds only what has changed.
copy_checkout() {
    local copy place=$root$home/pinhole
    copy=$(mktemp -d -p "$root/tmp")
    git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T - | tar -x -C "$copy"
    git -C "$copy" init -q
    git -C "$copy" add -A
    git -C "$copy" -c user.name=Newcomer -c user.email=newcomer@localhost commit -qm Copy
    [ ! -d "$place/build" ] || mv "$place/build" "$copy"
    rm -rf "$place"
    mv "$copy" "$place"
    if [ -d "$data" ]; then
        mkdir -p "$root$home/shared/data"
        cp -ruL "$data/." "$root$home/shared/data"
    fi
    # The way to .NET and other drivers, for those who have it.
    if command -v micromamba >/dev/null; then cp -u "$(command -v micromamba)" "$root/usr/local/bin"; fi
    chroot "$root" chown -R newcomer: $home
}

# The mounts are in a namespace that ends with the command, so FOLDER is always safe to delete.
run_inside() {
    local settings=(HOME="$home" LANG=C.UTF-8 PATH=/usr/local/bin:/usr/bin:/bin)
    mapfile -t -O ${#settings[@]} settings < <(env | grep -Ei '^(\w+_proxy|pip_index_url)=')
    [ ! -f "$root/etc/outside.crt" ] || settings+=({PIP_CERT,MAMBA_SSL_VERIFY}=/etc/outside.crt)
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount sh -ec '
        mount --bind "$0" "$0"
        for folder in /dev /proc /sys; do mount --rbind $folder "$0$folder"; done
        exec chroot --userspec=newcomer:newcomer "$0" "$@"' \
        "$root" env -i -C $home/pinhole "${settings[@]}" "$@"
}

[ -f "$root/etc/sudoers.d/newcomer" ] || make_root
copy_checkout
run_inside "$@"
