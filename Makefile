# Every target installs what it needs first. README.md lists them.

DEBIAN_FASHION := /usr/share/datasets/fashion-mnist
# Debian's copy, or else the one that the target `fashion` downloads.
FASHION_MNIST = $$(test -d $(DEBIAN_FASHION) && echo $(DEBIAN_FASHION) || echo data/fashion-mnist)
FASHION_CLASSES := t-shirt,trouser,pullover,dress,coat,sandal,shirt,sneaker,bag,boot
MNIST ?= $(firstword $(wildcard data/mnist ../shared/data/mnist))
OUT ?= run
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

export PATH := $(PATH):$(CURDIR)/.venv-cmake/bin
INSTALL := scripts/install-packages.sh
CONFIGURE = cmake --preset release --log-level=WARNING $(CMAKE_ARGS)
PYTHON := $(CURDIR)/.venv/bin/python
WITH_PACKAGE := PYTHONPATH=$(CURDIR)/build/python $(PYTHON)
CPP_FILES = $(shell find include src tools tests bench python -name '*.h' -o -name '*.cpp')

.PHONY: build demo mnist example test lint sanitize test-all fuzz bench pictures wheel clean
.PHONY: packages everything fashion
.NOTPARALLEL:

build: packages
	$(CONFIGURE) >/dev/null
	cmake --build build -j $(JOBS) --target neural_command

demo: build $(if $(DATA),,fashion)
	build/neural train "$(or $(DATA),$(FASHION_MNIST))" --model cnn --out "$(OUT)" \
	  $(if $(DATA),,--classes $(FASHION_CLASSES))

mnist:
	@$(INSTALL) curl ca-certificates
	scripts/fetch-mnist.sh data/mnist
	$(MAKE) demo DATA=data/mnist

example: build $(if $(MNIST),,fashion)
	@$(if $(MNIST),,echo "No MNIST yet (make mnist fetches it), so this is Fashion-MNIST.")
	cmake --build build -j $(JOBS) --target feedforward_net
	build/feedforward_net "$(or $(MNIST),$(FASHION_MNIST))"

test: everything
	@$(INSTALL) chromium curl dataset-fashion-mnist git postgresql time
	ctest --test-dir build -j $(JOBS) --output-on-failure
	$(WITH_PACKAGE) -m pytest -q

lint: everything
	@$(INSTALL) clang-format-19 clang-tidy-19 eslint node-typescript
	@clang-format-19 --dry-run --Werror $(CPP_FILES)
	scripts/lint-javascript.sh
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy python/neural python/add_licences.py bench scripts
	run-clang-tidy-19 -p build -j $(JOBS) -quiet -extra-arg=-DHWY_COMPILE_ONLY_STATIC \
	  -extra-arg=-Wno-unknown-warning-option '^(?!.*(site-packages|nanobind-static|/generated/))'

# The C++ tests under a sanitizer, built with clang.
SANITIZER ?= asan
sanitize: packages
	@$(INSTALL) clang-19 libclang-rt-19-dev
	cmake --preset $(SANITIZER) --log-level=WARNING >/dev/null
	cmake --build build-$(SANITIZER) -j $(JOBS) --target cpp_tests
	ctest --test-dir build-$(SANITIZER) -j $(JOBS) --output-on-failure

test-all: test .venv/peers
	@$(INSTALL) clang-19 default-jre-headless g++-aarch64-linux-gnu libc++-19-dev libc++abi-19-dev
	$(WITH_PACKAGE) -m pytest -q -m slow
	$(MAKE) sanitize SANITIZER=asan
	$(MAKE) sanitize SANITIZER=tsan

FUZZ_SECONDS ?= 600
fuzz: packages .venv/tools
	@$(INSTALL) clang-19 libclang-rt-19-dev
	$(PYTHON) tests/fuzz/run.py $(FUZZ_SECONDS) $(ONLY) --jobs $(JOBS)

# OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE would slow the peers.
bench: everything .venv/peers
	@$(INSTALL) dataset-fashion-mnist time
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(WITH_PACKAGE) bench/run.py \
	  $(if $(MNIST),--mnist "$(MNIST)") $(if $(ONLY),--only "$(ONLY)")

pictures: everything
	@$(INSTALL) chromium
	$(WITH_PACKAGE) scripts/draw_manual.py

wheel: packages
	@$(INSTALL) python3-dev python3-venv
	python/build_wheel.sh dist $(FOR_PYTHON)

clean:
	rm -rf build build-* dist .venv .venv-cmake

packages:
	@$(INSTALL) $(shell cat cmake/debian-packages.txt)
	@command -v cmake >/dev/null && command -v ninja >/dev/null \
	  || { python3 -m venv .venv-cmake && .venv-cmake/bin/pip install --quiet cmake ninja; } \
	  || { echo "Install CMake and Ninja, or Python with venv to fetch them." >&2; exit 1; }

fashion:
	@$(INSTALL) dataset-fashion-mnist
	@test -d $(DEBIAN_FASHION) || scripts/fetch-mnist.sh data/fashion-mnist fashion

everything: packages .venv/tools
	$(CONFIGURE) -DNEURAL_BUILD_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON) >/dev/null
	cmake --build build -j $(JOBS)

.venv/tools: requirements-test.txt
	@$(INSTALL) python3-dev python3-venv
	$(firstword $(wildcard /usr/bin/python3) python3) -m venv .venv
	$(PYTHON) -m pip install --quiet -r $<
	@touch $@

.venv/peers: requirements-peers.txt .venv/tools
	$(PYTHON) -m pip install --quiet --upgrade -r $<
	@touch $@
