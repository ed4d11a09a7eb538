#!/usr/bin/env bash
# Packs a release build for one system, into target/packages.
#
#   packaging/pack.sh Linux|macOS|Windows [FOLDER OF THE PROGRAMS]
set -euo pipefail
cd "$(dirname "$0")/.."
system=$1
programs=${2:-target/release}
name=tileprobe-$system
folder=target/packages/$name

rm -rf "$folder"
mkdir -p "$folder"
cp -r README.md LICENSE docs screenshots "$folder"
case $system in
  Linux)
    cp "$programs/tileprobe" packaging/tileprobe.desktop "$folder"
    cp packaging/icon.png "$folder/tileprobe.png"
    ;;
  macOS)
    contents=$folder/tileprobe.app/Contents
    mkdir -p "$contents/MacOS" "$contents/Resources"
    cp "$programs/tileprobe" "$contents/MacOS"
    cp packaging/Info.plist "$contents"
    cp packaging/icon.icns "$contents/Resources"
    ln -s tileprobe.app/Contents/MacOS/tileprobe "$folder/tileprobe"
    ;;
  Windows)
    cp "$programs/tileprobe.exe" "$programs/tileprobe-window.exe" "$folder"
    ;;
  *)
    echo "The system must be Linux, macOS or Windows, and not $system." >&2
    exit 2
    ;;
esac

cd target/packages
if [ "$system" = Windows ]; then
  7z a "$name.zip" "$name"
else
  tar -czf "$name.tar.gz" "$name"
fi
rm -r "$name"
