#!/usr/bin/env bash
# Fills a folder with what the Windows build links, all made from Debian's packages: cJSON, VkFFT,
# import libraries for the OpenCL and Vulkan loaders, and the licences of what is inside the DLLs.
set -euo pipefail
tools=x86_64-w64-mingw32
mkdir -p "$1"/{include/cjson,lib/pkgconfig,licenses}
cd "$1"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# With a list of sources of its own, so that the system's needs no deb-src line.
fetch_cjson() {
    apt-cache madison libcjson-dev |
        awk '{ sub("/", " ", $6); print "deb-src", $5, $6 }' | sort -u >"$work/sources.list"
    if [ ! -s "$work/sources.list" ]; then
        echo "apt knows no libcjson-dev to take cJSON's source from; run apt-get update" >&2
        exit 1
    fi
    mkdir -p "$work/lists/partial"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    (cd "$work" && "${apt[@]}" source cjson >/dev/null)
}

# An import library with all the functions that a header declares. The linker takes those in use.
import_library() {
    local name=$1 pattern=$2 header=$3
    { echo EXPORTS; grep -oP "$pattern" "$header" | sort -u; } >"$work/$name.def"
    $tools-dlltool -d "$work/$name.def" -D "$name.dll" -t "$work/$name" -l "lib/lib$name.a"
}

# Only these, since the rest of /usr/include is Linux's.
for headers in /usr/include/{CL,vulkan,vk_video,vkFFT*}; do
    ln -sfn "$headers" "include/${headers##*/}"
done
import_library OpenCL '^cl[A-Z]\w+(?= ?\()' include/CL/cl.h
import_library vulkan-1 'VKAPI_CALL \Kvk\w+' include/vulkan/vulkan_core.h

fetch_cjson
cjson=$(echo "$work"/cjson-*/)
$tools-gcc -O2 -DCJSON_HIDE_SYMBOLS -DENABLE_LOCALES -c "$cjson/cJSON.c" -o "$work/cJSON.o"
$tools-ar rcs lib/libcjson.a "$work/cJSON.o"
cp "$cjson/cJSON.h" include/cjson/
cp "$cjson/LICENSE" licenses/cJSON.txt
cp /usr/share/doc/libvkfft-dev/copyright licenses/VkFFT.txt
cp /usr/share/doc/mingw-w64-common/copyright licenses/mingw-w64.txt
cp /usr/share/doc/gcc-mingw-w64-base/copyright licenses/gcc-runtime.txt

# Last, because `./dev` takes it as the sign that all is there.
cat >lib/pkgconfig/libcjson.pc <<END
Name: libcjson
Description: cJSON
Version: $(basename "$cjson" | cut -d - -f 2)
Cflags: -I\${pcfiledir}/../../include -DCJSON_HIDE_SYMBOLS
Libs: -L\${pcfiledir}/../../lib -lcjson
END
