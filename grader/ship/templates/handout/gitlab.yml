# Grades the labs that you have started, on each push. The feedback is in the pipeline's Tests tab.
check:
  image: debian:13
  timeout: 20 minutes
  interruptible: true
  cache:
    key: clkit
    paths: [build/]
    when: always
  script:
    - sh scripts/install-packages.sh run
    - sh scripts/build-cached.sh
    - build/clkit check --started --format junit >junit.xml
  artifacts:
    when: always
    expire_in: 30 days
    reports:
      junit: junit.xml
