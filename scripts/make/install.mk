# Installing and packaging; see docs/instructors.md.

PREFIX ?= /usr/local
# The scripts read these from the environment, where they need no quoting.
install uninstall: export PREFIX := $(value PREFIX)
install uninstall: export DESTDIR := $(value DESTDIR)

.PHONY: install uninstall dist deb test-roots
install: all ## install under PREFIX=/usr/local, staged in DESTDIR if it is given
	@scripts/install.sh install

uninstall: ## remove what make install put under PREFIX
	@scripts/install.sh uninstall

dist: ## write the instructors' source tarball, with the solutions, to build/
	@scripts/make-dist.sh $(VERSION)

deb: all ## write a Debian package, without the solutions, to build/
	@scripts/make-deb.sh $(VERSION)

test-roots: ## slow, as root: install and grade in bare Debian systems; ONLY=deb runs one
	@status=0; for test in $(or $(ONLY:%=tests/roots/test-%.sh),tests/roots/test-*.sh); do \
		if $$test; then echo "ok    $$test"; else echo "FAIL  $$test"; status=1; fi; \
	done; exit $$status
