name: pg-assoc

services:
  postgres:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        PG_MAJOR: ${PG_MAJOR:-18}
    environment:
      # Before 18 the image would keep the data in a volume of its own, which has no name.
      PGDATA: /var/lib/postgresql/${PG_MAJOR:-18}/docker
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the postgres role}
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql
    shm_size: 256mb

volumes:
  data:
