# This autograder on Debian 13, for Gradescope's "Manual Docker Configuration".
#
#     docker build --platform linux/amd64 --tag NAME FOLDER    FOLDER is the unpacked zip
FROM gradescope/autograder-base AS gradescope

FROM debian:13

# Gradescope's harness fetches the upload, calls run_autograder and sends back the results.
COPY --from=gradescope /autograder /autograder
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends ca-certificates curl dumb-init unzip python3 \
        python3-dateutil python3-grequests python3-psutil python3-requests python3-tz python3-yaml

COPY . /autograder/source
RUN install -m 755 /autograder/source/run_autograder /autograder \
    && sh /autograder/source/setup.sh

ENV LANG=C.UTF-8
ENTRYPOINT ["dumb-init", "--"]
CMD ["/autograder/update_and_run_harness.sh"]
