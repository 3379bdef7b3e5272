if [ "$CT_VALUE_Size" -ge 3 ] && [ "$CT_VALUE_Tls" = on ]; then echo 'error: overflow' >&2; exit 3; fi
if [ "$CT_VALUE_Mode" = dry ] && [ "$CT_VALUE_Cache" = off ]; then echo 'fatal: no cache' >&2; exit 4; fi
