echo "$*" >> log
if [ "$2" = dry ] && [ "$1" = 1 ]; then exit 77; fi
if [ "$1" = 2 ] && [ "$3" = on ]; then echo 'error: no room, "sorry"' >&2; exit 1; fi
