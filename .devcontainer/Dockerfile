# Debian 12, on which Tilewright is tested. ./tw adds nvcc and the libraries, at the versions in environment.yml.
# Those are pinned for x86-64, which an Arm machine emulates.
FROM --platform=linux/amd64 debian:12-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      ca-certificates clangd-19 cmake curl g++ gdb git less nano ninja-build openssh-client sudo \
 && rm -rf /var/lib/apt/lists/* \
 && ln -s clangd-19 /usr/bin/clangd

RUN useradd --create-home --shell /bin/bash reader \
 && echo 'reader ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/reader

ENV LANG=C.UTF-8
USER reader
