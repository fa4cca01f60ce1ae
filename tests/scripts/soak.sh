#!/usr/bin/env bash
# A short soak. On a real card, run `build/tests/soak 300 cuda cpu` for a long one.
source "$(dirname "$0")/common.sh"
plugins=(cpu ref)
! has_plugin cuda || plugins=(cuda cuda:threads=0 "${plugins[@]}")
soak 6 "${plugins[@]}"
