# echo "REDIS_PASSWORD=$(openssl rand -hex 24)" > docker/.env
# docker compose -f docker/compose.yaml up --detach --scale scorer=4
name: readworthy

x-readworthy: &readworthy
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis:
      condition: service_healthy
  environment: &environment
    READWORTHY_BROKER_URL: redis://:${REDIS_PASSWORD:?put REDIS_PASSWORD in docker/.env}@redis:6379/0

x-health: &health
  interval: 15s
  timeout: 10s
  start_period: 30s

services:
  api:
    <<: *readworthy
    command: [readworthy, serve, --host, 0.0.0.0]
    environment:
      <<: *environment
      READWORTHY_PUBLIC_URL: ${READWORTHY_PUBLIC_URL:-}
      READWORTHY_SCORERS: "0"
      READWORTHY_TRAINER: "false"
    ports: ["127.0.0.1:8377:8377"] # a TLS proxy on the host brings it to readers
    volumes: ["data:/data"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8377/healthz')"]

  scorer:
    <<: *readworthy
    command: [readworthy, worker]
    healthcheck:
      <<: *health
      test: [CMD, readworthy, worker, --check]

  trainer:
    <<: *readworthy
    command: [readworthy, worker, --role, trainer]
    volumes: ["data:/data"]
    healthcheck:
      <<: *health
      test: [CMD, readworthy, worker, --role, trainer, --check]

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}", --appendonly, "yes", --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

volumes:
  data:
  redis:
