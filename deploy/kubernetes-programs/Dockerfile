# A worker's image with what your programs need. From the project's root:
#   docker build --build-arg DEME_IMAGE=deme:0.3.0 -t deme-programs:0.3.0 deploy/kubernetes-programs

ARG DEME_IMAGE=localhost/deme:0.3.0
FROM $DEME_IMAGE
USER root
# Add Debian packages here, such as r-base-core or default-jre-headless.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-venv \
    && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /opt/
RUN python3 -m venv /opt/python \
    && /opt/python/bin/pip install --no-cache-dir --requirement /opt/requirements.txt
ENV PATH=/opt/python/bin:$PATH
USER 7420:7420
