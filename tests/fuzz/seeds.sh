# Sourced by scripts/fuzz. Each function writes a few good files of one kind to the working directory.
# shellcheck shell=bash

metadata='{"global": {"core:datatype": "ci16_le", "core:version": "1.2.0", "core:num_channels": 2,
 "core:sample_rate": 2.4e6, "core:description": "caf\u00e9", "core:trailing_bytes": 1, "core:offset": 0},
 "captures": [{"core:sample_start": 0, "core:frequency": 1e9, "core:header_bytes": 2},
 {"core:sample_start": 2, "core:global_index": 9, "core:datetime": "2025-01-01T00:00:00Z"}],
 "annotations": [{"core:sample_start": 1, "core:sample_count": 1}]}'
samples=0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKL

seed_sigmf() {
  printf '%s\0%s' "$metadata" $samples >captures
  printf '\xef\xbb\xbf{"global": {"core:datatype": "rf64_be", "core:dataset": "r.sigmf-data",\r
    "core:metadata_only": false}}\0%s' $samples >dataset
}

seed_archive() {
  local format folder
  folder=$(printf 'long%.0s' {1..26})
  mkdir "$folder"
  echo "$metadata" >"$folder/r.sigmf-meta"
  printf %s $samples >"$folder/r.sigmf-data"
  for format in ustar gnu pax; do
    tar --format=$format --blocking-factor=1 -cf $format "$folder"/*
  done
  rm -r "$folder"
}

seed_npy() {
  local header="{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }"
  # shellcheck disable=SC2059
  {
    printf '\x93NUMPY\x01\x00\x46\x00%-69s\n%s' "$(printf "$header" '<c8' False '2, 3')" $samples >matrix
    printf '\x93NUMPY\x01\x00\x46\x00%-69s\n%s' "$(printf "$header" '>i2' True '2, 3, 4')" $samples >tensor
    printf '\x93NUMPY\x02\x00\x44\0\0\0%-67s\n%s' "$(printf "$header" '|u1' False '48,')" $samples >vector
  }
}

seed_wav() {
  printf 'RIFF\x54\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x40\x1f\0\0\0\x7d\0\0\x04\0\x10\0data\x30\0\0\0%s' \
    $samples >pcm
  printf 'RIFF\x6c\0\0\0WAVEfmt \x28\0\0\0\xfe\xff\x01\0\x40\x1f\0\0\0\x7d\0\0\x04\0\x20\0%b%b%s' \
    '\x16\0\x20\0\x04\0\0\0\x03\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71' 'data\x30\0\0\0' $samples >extensible
  { cat pcm; printf 'kiwi\x0a\0\0\0ABCDEFGHIJdata\x30\0\0\0%s' $samples; } >chunks
  { head -c 40 pcm; printf '\xff\xff\xff\xff%sLIST\x04\0\0\0INFO' $samples; cat pcm; } >streamed
}

seed_bare() {
  local format
  for format in dca1000 dca1000-4lane-real cs16 cu8 ru32_be cf64_le; do
    printf '\x02\x04%s\n%s' $format $samples >$format
  done
}

seed_pgm() {
  printf 'P5\n# a comment\n6 4\n65535\n%s' $samples >binary
  printf 'P2\r\n3 2\r\n15\r\n0 1 2\r\n13 14 15\r\n' >plain
}

seed_png() {
  base64 -d >palette <<<iVBORw0KGgoAAAANSUhEUgAAAAMAAAACAgMAAADgGo6JAAAACVBMVEUAAQIDBAUGBwjZi75sAAAADElEQVR4nGOQYFABAABwAD1/STEzAAAAAElFTkSuQmCC
  base64 -d >interlaced <<<iVBORw0KGgoAAAANSUhEUgAAAAIAAAACEAYAAAFVIeHxAAAAC0lEQVR4nGNgIAgAACMAASi4i5cAAAAASUVORK5CYII=
}

seed_mmwave() {
  printf '%s\n' '% Platform:xWR18xx' flushCfg 'dfeDataOutputMode 1' 'channelCfg 15 5 0' 'adcCfg 2 1' \
    'adcbufCfg -1 0 1 1 1' 'profileCfg 0 77 30 6 40 0 0 50 1 64 2000 0 0 30' 'chirpCfg 0 0 0 0 0 0 0 1' \
    'chirpCfg 1 1 0 0 0 0 0 4' 'frameCfg 0 1 32 0 50 1 0' 'bpmCfg -1 0 0 1' 'lvdsStreamCfg -1 0 1 0' >turns
}
