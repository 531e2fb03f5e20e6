#!/bin/sh
# Double-click this on a Mac. It sets Vedette up on first use, and opens its home page.
exec "$(dirname "$0")/run" --no-dev vedette "$@"
