# From the root of the checkout: docker build --file docker/Dockerfile --tag pg_assoc .
ARG PG_MAJOR=18
# Like the official image, another must be Debian with PostgreSQL, and set PG_MAJOR.
ARG BASE_IMAGE=postgres:${PG_MAJOR}

FROM ${BASE_IMAGE} AS plpython
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        "postgresql-plpython3-$PG_MAJOR" python3-venv ca-certificates \
    && rm -rf /var/lib/apt/lists/*

FROM plpython AS build
ARG PG_ASSOC_BUILD=release
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev python3-dev
COPY . /source
RUN python3 -m venv /opt/pg-assoc-command && /opt/pg-assoc-command/bin/pip install /source

FROM plpython
COPY --from=build /opt/pg-assoc-command /opt/pg-assoc-command
RUN ln -s /opt/pg-assoc-command/bin/pg-assoc /usr/local/bin/ \
    && PIP_NO_CACHE_DIR=1 pg-assoc install --files-only --share-dir "$(pg_config --sharedir)" \
        --python-version "$(python3 -c 'import platform; print(platform.python_version())')"
COPY docker/create-extension.sql /docker-entrypoint-initdb.d/
