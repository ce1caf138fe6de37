name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: make lint

  # The runner has a Docker engine, so the suite's server is docker/Dockerfile in testcontainers.
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        postgres: [14, 18]
    env:
      PG_ASSOC_TEST_PG: ${{ matrix.postgres }}
    steps:
      - uses: actions/checkout@v4
      # The runner's PostgreSQL is the PGDG build, which Ubuntu's PL/Python does not match.
      - name: Add the PGDG repository
        run: sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
      - name: Install what the installer's and Spark's tests need
        run: |
          sudo apt-get install --yes postgresql-plpython3-16 default-jre-headless \
            libpostgresql-jdbc-java pgbouncer
      - run: make .venv/.extra-spark node_modules/.installed test ARGS=--long
