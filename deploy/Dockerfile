# From the project's root: docker build -f deploy/Dockerfile -t deme:0.3.0 .

FROM docker.io/library/debian:12-slim AS build
WORKDIR /src
COPY scripts/install-packages scripts/
COPY scripts/packages/build scripts/packages/deb scripts/packages/
RUN scripts/install-packages build deb

COPY . .
ARG CMAKE_ARGS
ARG CCACHE_DIR=/var/cache/ccache
RUN --mount=type=cache,target=/var/cache/ccache \
    LANG=C.UTF-8 CMAKE_ARGS="-DDEME_TESTS=OFF $CMAKE_ARGS" scripts/build deme package \
    && mkdir /package && mv build/deme_*.deb /package/deme.deb

FROM docker.io/library/debian:12-slim
RUN --mount=type=bind,from=build,source=/package,target=/package \
    apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /package/deme.deb \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7420 --user-group --create-home --home-dir /data --skel /dev/null deme
USER 7420:7420
WORKDIR /data
EXPOSE 7420 7421
ENTRYPOINT ["deme"]
CMD ["--help"]
