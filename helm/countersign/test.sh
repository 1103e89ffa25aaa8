# shellcheck shell=bash
# What `helm test` runs, in a pod that may reach the server and not the gateway.

is_healthy() (
  exec 3<>"/dev/tcp/${SERVER:?}/8080" &&
    printf 'GET %s HTTP/1.0\r\nHost: %s\r\n\r\n' "${HEALTH:?}" "$SERVER" >&3 &&
    read -r -t 15 _ status _ <&3 &&
    [[ $status == 200 ]]
)

until is_healthy; do
  if ((SECONDS > 30)); then
    echo "The server does not answer, or does not reach its database."
    exit 1
  fi
  sleep 1
done
echo "The server answers, and reaches its database."

if timeout 3 bash -c ": <>/dev/tcp/${GATEWAY:?}/7081" 2>/dev/null; then
  echo "This pod reached the gateway, which a network policy forbids. No bot will start until the cluster enforces them."
  exit 1
fi
echo "The gateway is out of this pod's reach, as its network policy asks."
