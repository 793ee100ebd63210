FROM debian:13

COPY install-packages.sh /tmp/
RUN sh /tmp/install-packages.sh run \
    && apt-get install -y -qq --no-install-recommends ca-certificates clangd gdb git less openssh-client sudo \
    && useradd --create-home --shell /bin/bash student \
    && echo 'student ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/student

ENV LANG=C.UTF-8
