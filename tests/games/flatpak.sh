#!/bin/bash
# Stands in for `flatpak run`: a bubblewrap sandbox shaped as Speed Dreams' manifest says. The game's
# files are read-only under /app, and of the home folder it sees only its own .speed-dreams-2.
set -eu
id=org.speed_dreams.SpeedDreams
own=$HOME/.var/app/$id/.speed-dreams-2
mkdir -p "$own"
options=(--unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind /etc /etc --proc /proc --dev /dev
    --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 --tmpfs /tmp
    --ro-bind "$FLATPAK_SYSTEM_DIR/app/$id/current/active/files" /app
    --bind "$own" "$HOME/.speed-dreams-2" --unsetenv UNSTUCK_JOB
    --setenv LD_LIBRARY_PATH /app/lib/games/speed-dreams-2/lib)
[ "$1" = run ]
while shift && [ "$1" != $id ]; do
    value=${1#*=}
    case $1 in
        --command=*) command=$value ;;
        --filesystem=*) options+=(--bind "$value" "$value") ;;
        --env=*) options+=(--setenv "${value%%=*}" "${value#*=}") ;;
        --unshare=network | --die-with-parent) ;;
        *) echo "unknown option $1" >&2 && exit 1 ;;
    esac
done
shift
exec bwrap "${options[@]}" "$command" "$@"
