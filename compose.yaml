# A team's brain, with PostgreSQL and automatic TLS. Put FRAME_DOMAIN=brain.example.com in .env, then:
#
#   docker compose run --rm invitation
#
# That starts everything and, the first time, prints the admin's invitation. See docs/server.md.
name: frame-brain

x-frame: &frame
  build: .
  environment:
    FRAME_PUBLIC_URL: https://${FRAME_DOMAIN:?Put the name of the server in .env, as FRAME_DOMAIN=brain.example.com}
    DATABASE_URL: postgres://frame@localhost/frame?host=/var/run/postgresql&sslmode=disable
    GOOGLE_CLIENT_ID: ${GOOGLE_CLIENT_ID:-}
    GOOGLE_CLIENT_SECRET: ${GOOGLE_CLIENT_SECRET:-}
    GOOGLE_WEB_CLIENT_ID: ${GOOGLE_WEB_CLIENT_ID:-}
    GOOGLE_WEB_CLIENT_SECRET: ${GOOGLE_WEB_CLIENT_SECRET:-}
    FRAME_OIDC_ISSUER: ${FRAME_OIDC_ISSUER:-}
    FRAME_RATE_LIMIT: ${FRAME_RATE_LIMIT:-}
    FRAME_EMBEDDINGS: ${FRAME_EMBEDDINGS:-}
    FRAME_LLM_URL: ${FRAME_LLM_URL:-}
    FRAME_LLM_MODEL: ${FRAME_LLM_MODEL:-}
    FRAME_LLM_API_KEY: ${FRAME_LLM_API_KEY:-}
  volumes:
    - model:/data
    - socket:/var/run/postgresql

services:
  # It has no network. Only containers that mount its socket can reach it, so there is no password to keep.
  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    network_mode: none
    shm_size: 256mb
    environment:
      POSTGRES_USER: frame
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql
      - socket:/var/run/postgresql
    healthcheck:
      # While the image creates the database, a temporary server answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=frame]
      interval: 5s
      start_period: 2m

  brain:
    <<: *frame
    restart: unless-stopped
    command: [serve, --host, 0.0.0.0]
    depends_on:
      database: { condition: service_healthy }

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    configs:
      - { source: caddyfile, target: /etc/caddy/Caddyfile }
    volumes:
      - certificates:/data

  invitation:
    <<: *frame
    command: [setup, --company, "${FRAME_COMPANY:-team}", --google-domain, "${FRAME_GOOGLE_DOMAIN:-}"]
    healthcheck: { disable: true }
    depends_on:
      brain: { condition: service_healthy }
      proxy: { condition: service_started }

configs:
  caddyfile:
    content: |
      ${FRAME_DOMAIN} {
        reverse_proxy brain:8787
      }

volumes:
  database:
  socket:
  model:
  certificates:
