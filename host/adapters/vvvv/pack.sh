#!/usr/bin/env bash
# Makes VL.Pinhole.VERSION.nupkg: pack.sh BUILD WINDOWS_BUILD OUTPUT_FOLDER. `./dev nupkg` runs it.
set -euo pipefail
here=$(dirname "$0")
command=$1/bin/pinhole windows=$2 output=$(realpath -m "$3")
work=$output/work

rm -rf "$work/native"
cmake --install "$windows" --component runtime --prefix "$work/native" >/dev/null
cp -r "$windows/dependencies/licenses" "$work/native/"
python3 "$here/node_classes.py" "$command" "$work/native/lib/pinhole/nodes" "$work/Nodes.cs"

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$windows/CMakeCache.txt")
project=("$here/VL.Pinhole.csproj" --configuration Release --artifacts-path "$work" --nologo
    --verbosity quiet --disable-build-servers
    "-p:Generated=$work" "-p:Native=$work/native" "-p:Version=$version")
dotnet build "${project[@]}" -consoleLoggerParameters:NoSummary
python3 "$here/entry_document.py" "$work/bin/VL.Pinhole/release/VL.Pinhole.xml" "$work/VL.Pinhole.vl"
dotnet pack "${project[@]}" --no-build --output "$output"
echo "$output/VL.Pinhole.$version.nupkg"
